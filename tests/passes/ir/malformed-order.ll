; passes: legalize
; error: in function `f`: Instruction does not dominate all uses
; error: %early = add i32 %late, 1
define i32 @f() {
  %early = add i32 %late, 1
  %late = add i32 %early, 1
  ret i32 %late
}

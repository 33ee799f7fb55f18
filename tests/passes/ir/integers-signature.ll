; passes: legalize
; error: in function `narrow`: ...`ret i8 %low`
define i8 @narrow(i32 %x) {
  %low = trunc i32 %x to i8
  ret i8 %low
}

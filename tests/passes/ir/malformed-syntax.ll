; passes: legalize
; error: :4:...use of undefined value '%missing'
define i32 @f() {
  ret i32 %missing
}

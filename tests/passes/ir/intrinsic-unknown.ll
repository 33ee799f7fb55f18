; passes: legalize
; error: in function `f`: ...@llvm.readcyclecounter
define i64 @f() {
  %time = call i64 @llvm.readcyclecounter()
  ret i64 %time
}

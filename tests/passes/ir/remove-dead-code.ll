; A switch needs its selector even if it has no case, so it goes with it. An endless loop stays.
; passes: remove-dead-code
; check: br i1 %c, label %endless
; check-not: switch
; check-not: %selector
define void @f(i32 %x, i1 %c) {
entry:
  %selector = and i32 %x, 7
  switch i32 %selector, label %next []
next:
  br i1 %c, label %endless, label %done
endless:
  br label %endless
done:
  ret void
}

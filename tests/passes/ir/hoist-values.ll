; Cheap arithmetic that two guarded blocks have moves before both. What may trap, or looks at other lanes, does not.
; passes: hoist-values
; check: %second.quotient = udiv
; check: %second.slope = call float @derivative
; check-not: %second.sum
declare void @use(i32, i32, float)
declare float @derivative(float) convergent memory(none)

define void @guarded(i1 %c, i1 %d, i32 %a, i32 %b, float %x) {
entry:
  br i1 %c, label %first, label %between
first:
  %first.sum = add i32 %a, %b
  %first.quotient = udiv i32 %a, %b
  %first.slope = call float @derivative(float %x)
  call void @use(i32 %first.sum, i32 %first.quotient, float %first.slope)
  br label %between
between:
  br i1 %d, label %second, label %done
second:
  %second.sum = add i32 %a, %b
  %second.quotient = udiv i32 %a, %b
  %second.slope = call float @derivative(float %x)
  call void @use(i32 %second.sum, i32 %second.quotient, float %second.slope)
  br label %done
done:
  ret void
}

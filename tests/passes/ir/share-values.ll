; What both arms compute moves before them, but nothing moves to where it would not have run. A derivative in a
; loop does not serve after it.
; passes: share-values
; check: phi i32 [ %yes.sum, %yes ], [ %no.result, %no ]
; check: %no.result = xor i32 %yes.sum
; check: %second.quotient = udiv
; check: %after = call float @derivative
; check-not: %no.sum
declare void @use(i32)
declare float @derivative(float) convergent memory(none)

define i32 @arms(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %yes.sum = add i32 %a, %b
  br label %join
no:
  %no.sum = add i32 %b, %a
  %no.result = xor i32 %no.sum, 5
  br label %join
join:
  %result = phi i32 [ %yes.sum, %yes ], [ %no.result, %no ]
  ret i32 %result
}

define void @guarded(i1 %c, i1 %d, i32 %a, i32 %b) {
entry:
  br i1 %c, label %first, label %between
first:
  %first.quotient = udiv i32 %a, %b
  call void @use(i32 %first.quotient)
  br label %between
between:
  br i1 %d, label %second, label %done
second:
  %second.quotient = udiv i32 %a, %b
  call void @use(i32 %second.quotient)
  br label %done
done:
  ret void
}

define float @quads(float %start) {
entry:
  br label %loop
loop:
  %x = phi float [ %start, %entry ], [ %inside, %loop ]
  %inside = call float @derivative(float %x)
  %again = fcmp ogt float %inside, 1.0
  br i1 %again, label %loop, label %done
done:
  %after = call float @derivative(float %x)
  ret float %after
}

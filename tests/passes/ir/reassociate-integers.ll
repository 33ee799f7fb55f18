; A neighbour's address comes of the first one, a common factor is taken out, and the invariant part of a sum leaves
; its loop.
; passes: reassociate-integers
; check: = add i32 %first, 4
; check: = add i32 %a, %b
; check: = mul i32 ..., %stride
; check: = add i32 %row, %column
; check-not: %right
; check-not: mul i32 %a,
; check-not: add i32 %i, %row
declare void @use(i32)

define void @neighbours(i32 %x, i32 %y, i32 %width) {
  %line = mul i32 %y, %width
  %index = add i32 %line, %x
  %first = shl i32 %index, 2
  call void @use(i32 %first)
  %right = add i32 %x, 1
  %right.index = add i32 %right, %line
  %right.address = mul i32 %right.index, 4
  call void @use(i32 %right.address)
  ret void
}

define i32 @factor(i32 %a, i32 %b, i32 %stride) {
  %one = mul i32 %a, %stride
  %other = mul i32 %stride, %b
  %sum = add i32 %one, %other
  ret i32 %sum
}

define void @invariant(i32 %row, i32 %column, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %part = add i32 %i, %row
  %index = add i32 %part, %column
  call void @use(i32 %index)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret void
}

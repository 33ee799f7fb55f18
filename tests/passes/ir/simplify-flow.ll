; The joins of an `else if` become one. The latch stays, as lanes meet there.
; passes: simplify-flow
; check: phi i32 ...[ 3, %second ]
; check: phi i32 [ 0, %entry ], [ %next, %latch ]
; check-not: inner:
declare void @use(i32)

define i32 @chain(i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %second
first:
  call void @use(i32 1)
  br label %outer
second:
  br i1 %d, label %third, label %inner
third:
  call void @use(i32 2)
  br label %inner
inner:
  %some = phi i32 [ 2, %third ], [ 3, %second ]
  br label %outer
outer:
  %all = phi i32 [ 1, %first ], [ %some, %inner ]
  ret i32 %all
}

define void @continues(i1 %c, i32 %n) {
entry:
  br label %header
header:
  %count = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %count, 1
  %again = icmp ult i32 %count, %n
  br i1 %again, label %body, label %done
body:
  br i1 %c, label %latch, label %rest
rest:
  call void @use(i32 %count)
  br label %latch
latch:
  br label %header
done:
  ret void
}

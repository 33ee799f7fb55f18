; A byte offset into an array of arrays, and a pointer that walks through it.
; passes: legalize
; check: @grid = addrspace(3) global [6 x float] [float 1.0...float 6.0
; check: getelementptr [6 x float], ptr addrspace(3) @grid, i32 0, i32 %
; check-not: i8
; check-not: phi ptr
; check-not: icmp ne ptr
@grid = addrspace(3) global [2 x [3 x float]] [[3 x float] [float 1.0, float 2.0, float 3.0], [3 x float] [float 4.0, float 5.0, float 6.0]]

define float @f(i32 %row) {
entry:
  %bytes = mul i32 %row, 12
  %start = getelementptr i8, ptr addrspace(3) @grid, i32 %bytes
  br label %loop
loop:
  %at = phi ptr addrspace(3) [ %start, %entry ], [ %next, %loop ]
  %value = load float, ptr addrspace(3) %at
  %next = getelementptr i8, ptr addrspace(3) %at, i32 4
  %again = icmp ne ptr addrspace(3) %next, getelementptr (i8, ptr addrspace(3) @grid, i32 24)
  br i1 %again, label %loop, label %done
done:
  ret float %value
}

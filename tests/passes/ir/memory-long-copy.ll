; 32 KB, behind a field of another type, are one loop over floats.
; passes: legalize-memory
; check: load volatile float
; check: icmp ult i32 ..., 8192
; check-not: %30
%Big = type { i32, [64 x [128 x float]] }
@to = global %Big zeroinitializer
@from = global %Big zeroinitializer

define void @f() {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 @to, ptr align 4 @from, i32 32772, i1 true)
  ret void
}

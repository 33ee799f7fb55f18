; Nothing says what the arguments point to, or whether they overlap. Six words are a loop under `minsize`.
; passes: legalize-memory
; check: icmp ugt ptr %to, %from
; check: icmp ult i32 ..., 6
; check-not: i8
define void @f(ptr %to, ptr %from) minsize {
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 24, i1 false)
  ret void
}

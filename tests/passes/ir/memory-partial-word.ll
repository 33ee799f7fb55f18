; The last byte of the twelfth word stays as it was.
; passes: legalize-memory
; check: and i32 ...-16777216
; check: and i32 ...16777215
; check-not: i8
@to = global [12 x i32] zeroinitializer
@from = addrspace(3) global [12 x i32] undef

define void @f() {
  call void @llvm.memcpy.p0.p3.i64(ptr align 4 @to, ptr addrspace(3) align 4 @from, i64 47, i1 false)
  ret void
}

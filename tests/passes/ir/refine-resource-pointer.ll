; passes: instcombine,refine-types
; check: load i16
; check: store half
; check-not: load i32
%Small = type { i16, half }

define void @f(ptr %unknown) {
  %buffer = call target("dx.RawBuffer", %Small, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %from = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_Smalls_1_0t(target("dx.RawBuffer", %Small, 1, 0) %buffer, i32 0)
  call void @llvm.memcpy.p0.p0.i32(ptr align 2 %unknown, ptr align 2 %from, i32 4, i1 false)
  ret void
}

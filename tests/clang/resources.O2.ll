; ModuleID = 'resources.hlsl'
source_filename = "resources.hlsl"
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

%__cblayout_Frame = type <{ i32, target("dx.Padding", 12), <{ [2 x <{ float, target("dx.Padding", 12) }>], float }> }>

@Frame.cb = local_unnamed_addr global target("dx.CBuffer", %__cblayout_Frame) poison
@offset = external hidden local_unnamed_addr addrspace(2) global i32, align 4
@weights = external hidden local_unnamed_addr addrspace(2) global <{ [2 x <{ float, target("dx.Padding", 12) }>], float }>, align 4
@Frame.str = private unnamed_addr constant [6 x i8] c"Frame\00", align 1
@.str = private unnamed_addr constant [6 x i8] c"first\00", align 1
@.str.2 = private unnamed_addr constant [7 x i8] c"second\00", align 1
@.str.4 = private unnamed_addr constant [7 x i8] c"picked\00", align 1
@.str.6 = private unnamed_addr constant [5 x i8] c"list\00", align 1
@sources.str = private unnamed_addr constant [8 x i8] c"sources\00", align 1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.CBuffer", %__cblayout_Frame) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Framest(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, target_mem0: none, target_mem1: none)
define void @main() local_unnamed_addr #1 {
entry:
  %Frame.cb_h.i.i = tail call target("dx.CBuffer", %__cblayout_Frame) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Framest(i32 0, i32 0, i32 1, i32 0, ptr nonnull @Frame.str)
  store target("dx.CBuffer", %__cblayout_Frame) %Frame.cb_h.i.i, ptr @Frame.cb, align 4
  %0 = load i32, ptr addrspace(2) @offset, align 4, !tbaa !12
  %1 = tail call i32 @llvm.dx.flattened.thread.id.in.group()
  %cmp.i = icmp eq i32 %1, 0
  br i1 %cmp.i, label %if.then.i, label %if.else.i

if.then.i:                                        ; preds = %entry
  %2 = tail call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32 0, i32 3, i32 1, i32 0, ptr nonnull @.str.6)
  %3 = tail call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32 1, i32 0, i32 1, i32 0, ptr nonnull @.str)
  %4 = tail call noundef i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %2, i8 1)
  %5 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %2, i32 %4)
  store i32 9, ptr %5, align 4, !tbaa !12
  %6 = tail call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_0_0t(i32 0, i32 0, i32 2, i32 0, ptr nonnull @sources.str)
  %7 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_0_0t(target("dx.RawBuffer", i32, 0, 0) %6, i32 0)
  %8 = load i32, ptr %7, align 4, !tbaa !12
  %add.i = add nsw i32 %8, %0
  %9 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %3, i32 0)
  store i32 %add.i, ptr %9, align 4, !tbaa !12
  br label %_Z4mainj.exit

if.else.i:                                        ; preds = %entry
  %10 = tail call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32 3, i32 0, i32 1, i32 0, ptr nonnull @.str.2)
  %11 = tail call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_0_0t(i32 0, i32 0, i32 2, i32 1, ptr nonnull @sources.str)
  %12 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_0_0t(target("dx.RawBuffer", i32, 0, 0) %11, i32 0)
  %13 = load i32, ptr %12, align 4, !tbaa !12
  %add6.i = add nsw i32 %13, %0
  %14 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %10, i32 %1)
  store i32 %add6.i, ptr %14, align 4, !tbaa !12
  br label %_Z4mainj.exit

_Z4mainj.exit:                                    ; preds = %if.then.i, %if.else.i
  %15 = tail call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32 5, i32 0, i32 1, i32 0, ptr nonnull @.str.4)
  %16 = getelementptr <{ float, target("dx.Padding", 12) }>, ptr addrspace(2) @weights, i32 %1
  %cbufferidx.i = getelementptr i8, ptr addrspace(2) %16, i32 16
  %17 = load float, ptr addrspace(2) %cbufferidx.i, align 16, !tbaa !16
  %18 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %15, i32 %1)
  store float %17, ptr %18, align 4, !tbaa !16
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.dx.flattened.thread.id.in.group() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_0_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)
declare i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0), i8) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0), i32) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_0_0t(target("dx.RawBuffer", i32, 0, 0), i32) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32) #0

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, target_mem0: none, target_mem1: none) "hlsl.numthreads"="2,1,1" "hlsl.shader"="compute" "no-infs-fp-math"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nofree nosync nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite) }

!hlsl.cbs = !{!0}
!dx.rootsignatures = !{!1}
!llvm.module.flags = !{!9}
!dx.valver = !{!10}
!llvm.ident = !{!11}
!llvm.errno.tbaa = !{!12}

!0 = !{ptr @Frame.cb, ptr addrspace(2) @offset, ptr addrspace(2) @weights}
!1 = !{ptr @main, !2, i32 2}
!2 = !{!3, !4, !5, !6}
!3 = !{!"RootCBV", i32 0, i32 0, i32 0, i32 8}
!4 = !{!"RootConstants", i32 0, i32 1, i32 0, i32 3}
!5 = !{!"StaticSampler", i32 85, i32 1, i32 1, i32 1, float 0.000000e+00, i32 16, i32 4, i32 2, float 0.000000e+00, float 8.000000e+00, i32 2, i32 0, i32 0, i32 0}
!6 = !{!"DescriptorTable", i32 0, !7, !8}
!7 = !{!"SRV", i32 2, i32 0, i32 0, i32 -1, i32 0}
!8 = !{!"UAV", i32 4, i32 0, i32 0, i32 -1, i32 0}
!9 = !{i32 1, !"wchar_size", i32 4}
!10 = !{i32 1, i32 8}
!11 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!12 = !{!13, !13, i64 0}
!13 = !{!"int", !14, i64 0}
!14 = !{!"omnipotent char", !15, i64 0}
!15 = !{!"Simple C++ TBAA"}
!16 = !{!17, !17, i64 0}
!17 = !{!"float", !14, i64 0}

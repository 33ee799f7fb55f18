; ModuleID = 'long_copy.hlsl'
source_filename = "long_copy.hlsl"
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

%struct.Record = type { i32, float, [20 x i32] }

@.str = private unnamed_addr constant [7 x i8] c"source\00", align 1
@.str.2 = private unnamed_addr constant [7 x i8] c"result\00", align 1

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define void @main() local_unnamed_addr #0 {
entry:
  %record.i = alloca %struct.Record, align 4
  %0 = tail call target("dx.RawBuffer", %struct.Record, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_s_struct.Records_0_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str)
  %1 = tail call target("dx.RawBuffer", %struct.Record, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_s_struct.Records_1_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str.2)
  %2 = tail call noundef nonnull align 1 dereferenceable(88) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_struct.Records_0_0t(target("dx.RawBuffer", %struct.Record, 0, 0) %0, i32 0)
  %3 = tail call noundef nonnull align 1 dereferenceable(88) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_struct.Records_1_0t(target("dx.RawBuffer", %struct.Record, 1, 0) %1, i32 1)
  tail call void @llvm.memcpy.p0.p0.i32(ptr noundef nonnull align 1 dereferenceable(88) %3, ptr noundef nonnull align 1 dereferenceable(88) %2, i32 88, i1 false), !tbaa.struct !7
  call void @llvm.lifetime.start.p0(ptr nonnull %record.i) #4
  call void @llvm.memcpy.p0.p0.i32(ptr noundef nonnull align 4 dereferenceable(88) %record.i, ptr noundef nonnull align 1 dereferenceable(88) %2, i32 88, i1 false), !tbaa.struct !7
  %4 = load i32, ptr %record.i, align 4, !tbaa !11
  %cmp.i1 = icmp sgt i32 %4, 0
  br i1 %cmp.i1, label %for.body.i.lr.ph, label %_Z4mainv.exit

for.body.i.lr.ph:                                 ; preds = %entry
  %items.i = getelementptr inbounds nuw i8, ptr %record.i, i32 8
  br label %for.body.i

for.body.i:                                       ; preds = %for.body.i.lr.ph, %for.body.i
  %i.0.i2 = phi i32 [ 0, %for.body.i.lr.ph ], [ %inc.i, %for.body.i ]
  %arrayidx.i = getelementptr inbounds nuw i32, ptr %items.i, i32 %i.0.i2
  store i32 0, ptr %arrayidx.i, align 4, !tbaa !3
  %inc.i = add nuw nsw i32 %i.0.i2, 1
  %exitcond.not = icmp eq i32 %inc.i, %4
  br i1 %exitcond.not, label %_Z4mainv.exit, label %for.body.i, !llvm.loop !13

_Z4mainv.exit:                                    ; preds = %for.body.i, %entry
  %5 = tail call noundef nonnull align 1 dereferenceable(88) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_struct.Records_1_0t(target("dx.RawBuffer", %struct.Record, 1, 0) %1, i32 0)
  call void @llvm.memcpy.p0.p0.i32(ptr noundef nonnull align 1 dereferenceable(88) %5, ptr noundef nonnull align 4 dereferenceable(88) %record.i, i32 88, i1 false), !tbaa.struct !7
  call void @llvm.lifetime.end.p0(ptr nonnull %record.i) #4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i32(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i32, i1 immarg) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", %struct.Record, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_s_struct.Records_0_0t(i32, i32, i32, i32, ptr) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", %struct.Record, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_s_struct.Records_1_0t(i32, i32, i32, i32, ptr) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_struct.Records_1_0t(target("dx.RawBuffer", %struct.Record, 1, 0), i32) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_struct.Records_0_0t(target("dx.RawBuffer", %struct.Record, 0, 0), i32) #3

attributes #0 = { nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0}
!dx.valver = !{!1}
!llvm.ident = !{!2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, i32 8}
!2 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C++ TBAA"}
!7 = !{i64 0, i64 4, !3, i64 4, i64 4, !8, i64 8, i64 80, !10}
!8 = !{!9, !9, i64 0}
!9 = !{!"float", !5, i64 0}
!10 = !{!5, !5, i64 0}
!11 = !{!12, !4, i64 0}
!12 = !{!"_ZTS6Record", !4, i64 0, !9, i64 4, !5, i64 8}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.mustprogress"}

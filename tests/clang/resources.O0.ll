; ModuleID = 'resources.hlsl'
source_filename = "resources.hlsl"
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

%__cblayout_Frame = type <{ i32, target("dx.Padding", 12), <{ [2 x <{ float, target("dx.Padding", 12) }>], float }> }>
%"class.hlsl::RWStructuredBuffer" = type { target("dx.RawBuffer", i32, 1, 0), target("dx.RawBuffer", i32, 1, 0) }
%"class.hlsl::RWStructuredBuffer.0" = type { target("dx.RawBuffer", float, 1, 0), target("dx.RawBuffer", float, 1, 0) }
%"class.hlsl::StructuredBuffer" = type { target("dx.RawBuffer", i32, 0, 0) }

@Frame.cb = global target("dx.CBuffer", %__cblayout_Frame) poison
@offset = external hidden addrspace(2) global i32, align 4
@weights = external hidden addrspace(2) global <{ [2 x <{ float, target("dx.Padding", 12) }>], float }>, align 4
@Frame.str = private unnamed_addr constant [6 x i8] c"Frame\00", align 1
@_ZL5first = internal global %"class.hlsl::RWStructuredBuffer" poison, align 4
@.str = private unnamed_addr constant [6 x i8] c"first\00", align 1
@_ZL6second = internal global %"class.hlsl::RWStructuredBuffer" poison, align 4
@.str.2 = private unnamed_addr constant [7 x i8] c"second\00", align 1
@_ZL6picked = internal global %"class.hlsl::RWStructuredBuffer.0" poison, align 4
@.str.4 = private unnamed_addr constant [7 x i8] c"picked\00", align 1
@_ZL4list = internal global %"class.hlsl::RWStructuredBuffer" poison, align 4
@.str.6 = private unnamed_addr constant [5 x i8] c"list\00", align 1
@sources.str = private unnamed_addr constant [8 x i8] c"sources\00", align 1
@_ZL5start = internal global i32 0, align 4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.CBuffer", %__cblayout_Frame) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Framest(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent noinline norecurse optnone
define void @main() #1 {
entry:
  %this.addr.i57.i = alloca ptr, align 4
  %other.addr.i58.i = alloca ptr, align 4
  %this.addr.i55.i = alloca ptr, align 4
  %this.addr.i52.i = alloca ptr, align 4
  %other.addr.i53.i = alloca ptr, align 4
  %this.addr.i50.i = alloca ptr, align 4
  %this.addr.i45.i = alloca ptr, align 4
  %other.addr.i46.i = alloca ptr, align 4
  %this.addr.i40.i = alloca ptr, align 4
  %other.addr.i41.i = alloca ptr, align 4
  %this.addr.i36.i = alloca ptr, align 4
  %other.addr.i37.i = alloca ptr, align 4
  %this.addr.i34.i = alloca ptr, align 4
  %this.addr.i32.i = alloca ptr, align 4
  %this.addr.i30.i = alloca ptr, align 4
  %this.addr.i27.i = alloca ptr, align 4
  %other.addr.i28.i = alloca ptr, align 4
  %this.addr.i24.i = alloca ptr, align 4
  %other.addr.i25.i = alloca ptr, align 4
  %this.addr.i22.i = alloca ptr, align 4
  %other.addr.i.i = alloca ptr, align 4
  %this.addr.i20.i = alloca ptr, align 4
  %this.addr.i18.i = alloca ptr, align 4
  %this.addr.i.i = alloca ptr, align 4
  %result.ptr.i10.i = alloca ptr, align 4
  %registerNo.addr.i.i = alloca i32, align 4
  %spaceNo.addr.i11.i = alloca i32, align 4
  %range.addr.i12.i = alloca i32, align 4
  %index.addr.i13.i = alloca i32, align 4
  %name.addr.i14.i = alloca ptr, align 4
  %counterOrderId.addr.i15.i = alloca i32, align 4
  %tmp.i16.i = alloca %"class.hlsl::RWStructuredBuffer", align 4
  %result.ptr.i1.i = alloca ptr, align 4
  %orderId.addr.i2.i = alloca i32, align 4
  %spaceNo.addr.i3.i = alloca i32, align 4
  %range.addr.i4.i = alloca i32, align 4
  %index.addr.i5.i = alloca i32, align 4
  %name.addr.i6.i = alloca ptr, align 4
  %counterOrderId.addr.i7.i = alloca i32, align 4
  %tmp.i8.i = alloca %"class.hlsl::RWStructuredBuffer.0", align 4
  %result.ptr.i.i.i = alloca ptr, align 4
  %orderId.addr.i.i.i = alloca i32, align 4
  %spaceNo.addr.i.i.i = alloca i32, align 4
  %range.addr.i.i.i = alloca i32, align 4
  %index.addr.i.i.i = alloca i32, align 4
  %name.addr.i.i.i = alloca ptr, align 4
  %counterOrderId.addr.i.i.i = alloca i32, align 4
  %tmp.i.i.i = alloca %"class.hlsl::RWStructuredBuffer", align 4
  %result.ptr.i.i = alloca ptr, align 4
  %orderId.addr.i.i = alloca i32, align 4
  %spaceNo.addr.i.i = alloca i32, align 4
  %range.addr.i.i = alloca i32, align 4
  %index.addr.i.i = alloca i32, align 4
  %name.addr.i.i = alloca ptr, align 4
  %counterOrderId.addr.i.i = alloca i32, align 4
  %tmp.i.i = alloca %"class.hlsl::RWStructuredBuffer", align 4
  %this.addr.i42 = alloca ptr, align 4
  %other.addr.i43 = alloca ptr, align 4
  %this.addr.i39 = alloca ptr, align 4
  %other.addr.i40 = alloca ptr, align 4
  %this.addr.i37 = alloca ptr, align 4
  %this.addr.i35 = alloca ptr, align 4
  %this.addr.i32 = alloca ptr, align 4
  %other.addr.i33 = alloca ptr, align 4
  %this.addr.i30 = alloca ptr, align 4
  %other.addr.i = alloca ptr, align 4
  %this.addr.i28 = alloca ptr, align 4
  %this.addr.i26 = alloca ptr, align 4
  %this.addr.i23 = alloca ptr, align 4
  %Index.addr.i24 = alloca i32, align 4
  %this.addr.i20 = alloca ptr, align 4
  %Index.addr.i21 = alloca i32, align 4
  %this.addr.i17 = alloca ptr, align 4
  %Index.addr.i18 = alloca i32, align 4
  %result.ptr.i10 = alloca ptr, align 4
  %orderId.addr.i11 = alloca i32, align 4
  %spaceNo.addr.i12 = alloca i32, align 4
  %range.addr.i13 = alloca i32, align 4
  %index.addr.i14 = alloca i32, align 4
  %name.addr.i15 = alloca ptr, align 4
  %tmp.i16 = alloca %"class.hlsl::StructuredBuffer", align 4
  %result.ptr.i = alloca ptr, align 4
  %orderId.addr.i = alloca i32, align 4
  %spaceNo.addr.i = alloca i32, align 4
  %range.addr.i = alloca i32, align 4
  %index.addr.i = alloca i32, align 4
  %name.addr.i = alloca ptr, align 4
  %tmp.i9 = alloca %"class.hlsl::StructuredBuffer", align 4
  %this.addr.i7 = alloca ptr, align 4
  %this.addr.i4 = alloca ptr, align 4
  %Index.addr.i5 = alloca i32, align 4
  %this.addr.i1 = alloca ptr, align 4
  %Index.addr.i2 = alloca i32, align 4
  %this.addr.i = alloca ptr, align 4
  %Index.addr.i = alloca i32, align 4
  %i.addr.i = alloca i32, align 4
  %tmp.i = alloca %"class.hlsl::StructuredBuffer", align 4
  %tmp4.i = alloca %"class.hlsl::StructuredBuffer", align 4
  %Frame.cb_h.i.i = call target("dx.CBuffer", %__cblayout_Frame) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Framest(i32 0, i32 0, i32 1, i32 0, ptr @Frame.str)
  store target("dx.CBuffer", %__cblayout_Frame) %Frame.cb_h.i.i, ptr @Frame.cb, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  store ptr @_ZL5first, ptr %result.ptr.i.i, align 4, !noalias !12
  store i32 1, ptr %orderId.addr.i.i, align 4, !noalias !12
  store i32 0, ptr %spaceNo.addr.i.i, align 4, !noalias !12
  store i32 1, ptr %range.addr.i.i, align 4, !noalias !12
  store i32 0, ptr %index.addr.i.i, align 4, !noalias !12
  store ptr @.str, ptr %name.addr.i.i, align 4, !noalias !12
  store i32 2, ptr %counterOrderId.addr.i.i, align 4, !noalias !12
  store ptr %tmp.i.i, ptr %this.addr.i20.i, align 4
  %this1.i21.i = load ptr, ptr %this.addr.i20.i, align 4
  store ptr %this1.i21.i, ptr %this.addr.i30.i, align 4
  %this1.i31.i = load ptr, ptr %this.addr.i30.i, align 4
  store target("dx.RawBuffer", i32, 1, 0) poison, ptr %this1.i31.i, align 4
  %0 = load i32, ptr %orderId.addr.i.i, align 4, !noalias !12
  %1 = load i32, ptr %spaceNo.addr.i.i, align 4, !noalias !12
  %2 = load i32, ptr %range.addr.i.i, align 4, !noalias !12
  %3 = load i32, ptr %index.addr.i.i, align 4, !noalias !12
  %4 = load ptr, ptr %name.addr.i.i, align 4, !noalias !12
  %5 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32 %0, i32 %1, i32 %2, i32 %3, ptr %4)
  store target("dx.RawBuffer", i32, 1, 0) %5, ptr %tmp.i.i, align 4, !noalias !12
  %6 = load target("dx.RawBuffer", i32, 1, 0), ptr %tmp.i.i, align 4, !noalias !12
  %__counter_handle.i.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %tmp.i.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %6, ptr %__counter_handle.i.i, align 4, !noalias !12
  store ptr @_ZL5first, ptr %this.addr.i27.i, align 4
  store ptr %tmp.i.i, ptr %other.addr.i28.i, align 4
  %this1.i29.i = load ptr, ptr %this.addr.i27.i, align 4
  %7 = load ptr, ptr %other.addr.i28.i, align 4
  store ptr %this1.i29.i, ptr %this.addr.i36.i, align 4
  store ptr %7, ptr %other.addr.i37.i, align 4
  %this1.i38.i = load ptr, ptr %this.addr.i36.i, align 4
  %8 = load ptr, ptr %other.addr.i37.i, align 4, !nonnull !15, !align !16
  %9 = load target("dx.RawBuffer", i32, 1, 0), ptr %8, align 4
  store target("dx.RawBuffer", i32, 1, 0) %9, ptr %this1.i38.i, align 4
  %10 = load ptr, ptr %other.addr.i37.i, align 4, !nonnull !15, !align !16
  %__counter_handle.i39.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %10, i32 0, i32 1
  %11 = load target("dx.RawBuffer", i32, 1, 0), ptr %__counter_handle.i39.i, align 4
  %__counter_handle3.i.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %this1.i38.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %11, ptr %__counter_handle3.i.i, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !17)
  store ptr @_ZL6second, ptr %result.ptr.i.i.i, align 4, !noalias !17
  store i32 3, ptr %orderId.addr.i.i.i, align 4, !noalias !17
  store i32 0, ptr %spaceNo.addr.i.i.i, align 4, !noalias !17
  store i32 1, ptr %range.addr.i.i.i, align 4, !noalias !17
  store i32 0, ptr %index.addr.i.i.i, align 4, !noalias !17
  store ptr @.str.2, ptr %name.addr.i.i.i, align 4, !noalias !17
  store i32 4, ptr %counterOrderId.addr.i.i.i, align 4, !noalias !17
  store ptr %tmp.i.i.i, ptr %this.addr.i18.i, align 4
  %this1.i19.i = load ptr, ptr %this.addr.i18.i, align 4
  store ptr %this1.i19.i, ptr %this.addr.i32.i, align 4
  %this1.i33.i = load ptr, ptr %this.addr.i32.i, align 4
  store target("dx.RawBuffer", i32, 1, 0) poison, ptr %this1.i33.i, align 4
  %12 = load i32, ptr %orderId.addr.i.i.i, align 4, !noalias !17
  %13 = load i32, ptr %spaceNo.addr.i.i.i, align 4, !noalias !17
  %14 = load i32, ptr %range.addr.i.i.i, align 4, !noalias !17
  %15 = load i32, ptr %index.addr.i.i.i, align 4, !noalias !17
  %16 = load ptr, ptr %name.addr.i.i.i, align 4, !noalias !17
  %17 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32 %12, i32 %13, i32 %14, i32 %15, ptr %16)
  store target("dx.RawBuffer", i32, 1, 0) %17, ptr %tmp.i.i.i, align 4, !noalias !17
  %18 = load target("dx.RawBuffer", i32, 1, 0), ptr %tmp.i.i.i, align 4, !noalias !17
  %__counter_handle.i.i.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %tmp.i.i.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %18, ptr %__counter_handle.i.i.i, align 4, !noalias !17
  store ptr @_ZL6second, ptr %this.addr.i24.i, align 4
  store ptr %tmp.i.i.i, ptr %other.addr.i25.i, align 4
  %this1.i26.i = load ptr, ptr %this.addr.i24.i, align 4
  %19 = load ptr, ptr %other.addr.i25.i, align 4
  store ptr %this1.i26.i, ptr %this.addr.i40.i, align 4
  store ptr %19, ptr %other.addr.i41.i, align 4
  %this1.i42.i = load ptr, ptr %this.addr.i40.i, align 4
  %20 = load ptr, ptr %other.addr.i41.i, align 4, !nonnull !15, !align !16
  %21 = load target("dx.RawBuffer", i32, 1, 0), ptr %20, align 4
  store target("dx.RawBuffer", i32, 1, 0) %21, ptr %this1.i42.i, align 4
  %22 = load ptr, ptr %other.addr.i41.i, align 4, !nonnull !15, !align !16
  %__counter_handle.i43.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %22, i32 0, i32 1
  %23 = load target("dx.RawBuffer", i32, 1, 0), ptr %__counter_handle.i43.i, align 4
  %__counter_handle3.i44.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %this1.i42.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %23, ptr %__counter_handle3.i44.i, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !20)
  store ptr @_ZL6picked, ptr %result.ptr.i1.i, align 4, !noalias !20
  store i32 5, ptr %orderId.addr.i2.i, align 4, !noalias !20
  store i32 0, ptr %spaceNo.addr.i3.i, align 4, !noalias !20
  store i32 1, ptr %range.addr.i4.i, align 4, !noalias !20
  store i32 0, ptr %index.addr.i5.i, align 4, !noalias !20
  store ptr @.str.4, ptr %name.addr.i6.i, align 4, !noalias !20
  store i32 6, ptr %counterOrderId.addr.i7.i, align 4, !noalias !20
  store ptr %tmp.i8.i, ptr %this.addr.i50.i, align 4
  %this1.i51.i = load ptr, ptr %this.addr.i50.i, align 4
  store ptr %this1.i51.i, ptr %this.addr.i55.i, align 4
  %this1.i56.i = load ptr, ptr %this.addr.i55.i, align 4
  store target("dx.RawBuffer", float, 1, 0) poison, ptr %this1.i56.i, align 4
  %24 = load i32, ptr %orderId.addr.i2.i, align 4, !noalias !20
  %25 = load i32, ptr %spaceNo.addr.i3.i, align 4, !noalias !20
  %26 = load i32, ptr %range.addr.i4.i, align 4, !noalias !20
  %27 = load i32, ptr %index.addr.i5.i, align 4, !noalias !20
  %28 = load ptr, ptr %name.addr.i6.i, align 4, !noalias !20
  %29 = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32 %24, i32 %25, i32 %26, i32 %27, ptr %28)
  store target("dx.RawBuffer", float, 1, 0) %29, ptr %tmp.i8.i, align 4, !noalias !20
  %30 = load target("dx.RawBuffer", float, 1, 0), ptr %tmp.i8.i, align 4, !noalias !20
  %__counter_handle.i9.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer.0", ptr %tmp.i8.i, i32 0, i32 1
  store target("dx.RawBuffer", float, 1, 0) %30, ptr %__counter_handle.i9.i, align 4, !noalias !20
  store ptr @_ZL6picked, ptr %this.addr.i52.i, align 4
  store ptr %tmp.i8.i, ptr %other.addr.i53.i, align 4
  %this1.i54.i = load ptr, ptr %this.addr.i52.i, align 4
  %31 = load ptr, ptr %other.addr.i53.i, align 4
  store ptr %this1.i54.i, ptr %this.addr.i57.i, align 4
  store ptr %31, ptr %other.addr.i58.i, align 4
  %this1.i59.i = load ptr, ptr %this.addr.i57.i, align 4
  %32 = load ptr, ptr %other.addr.i58.i, align 4, !nonnull !15, !align !16
  %33 = load target("dx.RawBuffer", float, 1, 0), ptr %32, align 4
  store target("dx.RawBuffer", float, 1, 0) %33, ptr %this1.i59.i, align 4
  %34 = load ptr, ptr %other.addr.i58.i, align 4, !nonnull !15, !align !16
  %__counter_handle.i60.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer.0", ptr %34, i32 0, i32 1
  %35 = load target("dx.RawBuffer", float, 1, 0), ptr %__counter_handle.i60.i, align 4
  %__counter_handle3.i61.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer.0", ptr %this1.i59.i, i32 0, i32 1
  store target("dx.RawBuffer", float, 1, 0) %35, ptr %__counter_handle3.i61.i, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !23)
  store ptr @_ZL4list, ptr %result.ptr.i10.i, align 4, !noalias !23
  store i32 3, ptr %registerNo.addr.i.i, align 4, !noalias !23
  store i32 0, ptr %spaceNo.addr.i11.i, align 4, !noalias !23
  store i32 1, ptr %range.addr.i12.i, align 4, !noalias !23
  store i32 0, ptr %index.addr.i13.i, align 4, !noalias !23
  store ptr @.str.6, ptr %name.addr.i14.i, align 4, !noalias !23
  store i32 7, ptr %counterOrderId.addr.i15.i, align 4, !noalias !23
  store ptr %tmp.i16.i, ptr %this.addr.i.i, align 4
  %this1.i.i = load ptr, ptr %this.addr.i.i, align 4
  store ptr %this1.i.i, ptr %this.addr.i34.i, align 4
  %this1.i35.i = load ptr, ptr %this.addr.i34.i, align 4
  store target("dx.RawBuffer", i32, 1, 0) poison, ptr %this1.i35.i, align 4
  %36 = load i32, ptr %registerNo.addr.i.i, align 4, !noalias !23
  %37 = load i32, ptr %spaceNo.addr.i11.i, align 4, !noalias !23
  %38 = load i32, ptr %range.addr.i12.i, align 4, !noalias !23
  %39 = load i32, ptr %index.addr.i13.i, align 4, !noalias !23
  %40 = load ptr, ptr %name.addr.i14.i, align 4, !noalias !23
  %41 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32 %37, i32 %36, i32 %38, i32 %39, ptr %40)
  store target("dx.RawBuffer", i32, 1, 0) %41, ptr %tmp.i16.i, align 4, !noalias !23
  %42 = load target("dx.RawBuffer", i32, 1, 0), ptr %tmp.i16.i, align 4, !noalias !23
  %__counter_handle.i17.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %tmp.i16.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %42, ptr %__counter_handle.i17.i, align 4, !noalias !23
  store ptr @_ZL4list, ptr %this.addr.i22.i, align 4
  store ptr %tmp.i16.i, ptr %other.addr.i.i, align 4
  %this1.i23.i = load ptr, ptr %this.addr.i22.i, align 4
  %43 = load ptr, ptr %other.addr.i.i, align 4
  store ptr %this1.i23.i, ptr %this.addr.i45.i, align 4
  store ptr %43, ptr %other.addr.i46.i, align 4
  %this1.i47.i = load ptr, ptr %this.addr.i45.i, align 4
  %44 = load ptr, ptr %other.addr.i46.i, align 4, !nonnull !15, !align !16
  %45 = load target("dx.RawBuffer", i32, 1, 0), ptr %44, align 4
  store target("dx.RawBuffer", i32, 1, 0) %45, ptr %this1.i47.i, align 4
  %46 = load ptr, ptr %other.addr.i46.i, align 4, !nonnull !15, !align !16
  %__counter_handle.i48.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %46, i32 0, i32 1
  %47 = load target("dx.RawBuffer", i32, 1, 0), ptr %__counter_handle.i48.i, align 4
  %__counter_handle3.i49.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %this1.i47.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %47, ptr %__counter_handle3.i49.i, align 4
  %48 = load i32, ptr addrspace(2) @offset, align 4
  store i32 %48, ptr @_ZL5start, align 4
  %49 = call i32 @llvm.dx.flattened.thread.id.in.group()
  store i32 %49, ptr %i.addr.i, align 4
  %50 = load i32, ptr %i.addr.i, align 4
  %cmp.i = icmp eq i32 %50, 0
  br i1 %cmp.i, label %if.then.i, label %if.else.i

if.then.i:                                        ; preds = %entry
  store ptr @_ZL4list, ptr %this.addr.i7, align 4
  %this1.i8 = load ptr, ptr %this.addr.i7, align 4
  %__counter_handle.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %this1.i8, i32 0, i32 1
  %51 = load target("dx.RawBuffer", i32, 1, 0), ptr %__counter_handle.i, align 4
  %52 = call noundef i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %51, i8 1)
  store ptr @_ZL4list, ptr %this.addr.i1, align 4
  store i32 %52, ptr %Index.addr.i2, align 4
  %this1.i3 = load ptr, ptr %this.addr.i1, align 4
  %53 = load target("dx.RawBuffer", i32, 1, 0), ptr %this1.i3, align 4
  %54 = load i32, ptr %Index.addr.i2, align 4
  %55 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %53, i32 %54)
  store i32 9, ptr %55, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !26)
  store ptr %tmp.i, ptr %result.ptr.i, align 4, !noalias !26
  store i32 0, ptr %orderId.addr.i, align 4, !noalias !26
  store i32 0, ptr %spaceNo.addr.i, align 4, !noalias !26
  store i32 2, ptr %range.addr.i, align 4, !noalias !26
  store i32 0, ptr %index.addr.i, align 4, !noalias !26
  store ptr @sources.str, ptr %name.addr.i, align 4, !noalias !26
  store ptr %tmp.i9, ptr %this.addr.i28, align 4
  %this1.i29 = load ptr, ptr %this.addr.i28, align 4
  store ptr %this1.i29, ptr %this.addr.i35, align 4
  %this1.i36 = load ptr, ptr %this.addr.i35, align 4
  store target("dx.RawBuffer", i32, 0, 0) poison, ptr %this1.i36, align 4
  %56 = load i32, ptr %orderId.addr.i, align 4, !noalias !26
  %57 = load i32, ptr %spaceNo.addr.i, align 4, !noalias !26
  %58 = load i32, ptr %range.addr.i, align 4, !noalias !26
  %59 = load i32, ptr %index.addr.i, align 4, !noalias !26
  %60 = load ptr, ptr %name.addr.i, align 4, !noalias !26
  %61 = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_0_0t(i32 %56, i32 %57, i32 %58, i32 %59, ptr %60)
  store target("dx.RawBuffer", i32, 0, 0) %61, ptr %tmp.i9, align 4, !noalias !26
  store ptr %tmp.i, ptr %this.addr.i32, align 4
  store ptr %tmp.i9, ptr %other.addr.i33, align 4
  %this1.i34 = load ptr, ptr %this.addr.i32, align 4
  %62 = load ptr, ptr %other.addr.i33, align 4
  store ptr %this1.i34, ptr %this.addr.i39, align 4
  store ptr %62, ptr %other.addr.i40, align 4
  %this1.i41 = load ptr, ptr %this.addr.i39, align 4
  %63 = load ptr, ptr %other.addr.i40, align 4, !nonnull !15, !align !16
  %64 = load target("dx.RawBuffer", i32, 0, 0), ptr %63, align 4
  store target("dx.RawBuffer", i32, 0, 0) %64, ptr %this1.i41, align 4
  store ptr %tmp.i, ptr %this.addr.i17, align 4
  store i32 0, ptr %Index.addr.i18, align 4
  %this1.i19 = load ptr, ptr %this.addr.i17, align 4
  %65 = load target("dx.RawBuffer", i32, 0, 0), ptr %this1.i19, align 4
  %66 = load i32, ptr %Index.addr.i18, align 4
  %67 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_0_0t(target("dx.RawBuffer", i32, 0, 0) %65, i32 %66)
  %68 = load i32, ptr %67, align 4
  %69 = load i32, ptr @_ZL5start, align 4
  %add.i = add nsw i32 %68, %69
  %70 = load i32, ptr %i.addr.i, align 4
  store ptr @_ZL5first, ptr %this.addr.i, align 4
  store i32 %70, ptr %Index.addr.i, align 4
  %this1.i = load ptr, ptr %this.addr.i, align 4
  %71 = load target("dx.RawBuffer", i32, 1, 0), ptr %this1.i, align 4
  %72 = load i32, ptr %Index.addr.i, align 4
  %73 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %71, i32 %72)
  store i32 %add.i, ptr %73, align 4
  br label %_Z4mainj.exit

if.else.i:                                        ; preds = %entry
  call void @llvm.experimental.noalias.scope.decl(metadata !29)
  store ptr %tmp4.i, ptr %result.ptr.i10, align 4, !noalias !29
  store i32 0, ptr %orderId.addr.i11, align 4, !noalias !29
  store i32 0, ptr %spaceNo.addr.i12, align 4, !noalias !29
  store i32 2, ptr %range.addr.i13, align 4, !noalias !29
  store i32 1, ptr %index.addr.i14, align 4, !noalias !29
  store ptr @sources.str, ptr %name.addr.i15, align 4, !noalias !29
  store ptr %tmp.i16, ptr %this.addr.i26, align 4
  %this1.i27 = load ptr, ptr %this.addr.i26, align 4
  store ptr %this1.i27, ptr %this.addr.i37, align 4
  %this1.i38 = load ptr, ptr %this.addr.i37, align 4
  store target("dx.RawBuffer", i32, 0, 0) poison, ptr %this1.i38, align 4
  %74 = load i32, ptr %orderId.addr.i11, align 4, !noalias !29
  %75 = load i32, ptr %spaceNo.addr.i12, align 4, !noalias !29
  %76 = load i32, ptr %range.addr.i13, align 4, !noalias !29
  %77 = load i32, ptr %index.addr.i14, align 4, !noalias !29
  %78 = load ptr, ptr %name.addr.i15, align 4, !noalias !29
  %79 = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_0_0t(i32 %74, i32 %75, i32 %76, i32 %77, ptr %78)
  store target("dx.RawBuffer", i32, 0, 0) %79, ptr %tmp.i16, align 4, !noalias !29
  store ptr %tmp4.i, ptr %this.addr.i30, align 4
  store ptr %tmp.i16, ptr %other.addr.i, align 4
  %this1.i31 = load ptr, ptr %this.addr.i30, align 4
  %80 = load ptr, ptr %other.addr.i, align 4
  store ptr %this1.i31, ptr %this.addr.i42, align 4
  store ptr %80, ptr %other.addr.i43, align 4
  %this1.i44 = load ptr, ptr %this.addr.i42, align 4
  %81 = load ptr, ptr %other.addr.i43, align 4, !nonnull !15, !align !16
  %82 = load target("dx.RawBuffer", i32, 0, 0), ptr %81, align 4
  store target("dx.RawBuffer", i32, 0, 0) %82, ptr %this1.i44, align 4
  store ptr %tmp4.i, ptr %this.addr.i20, align 4
  store i32 0, ptr %Index.addr.i21, align 4
  %this1.i22 = load ptr, ptr %this.addr.i20, align 4
  %83 = load target("dx.RawBuffer", i32, 0, 0), ptr %this1.i22, align 4
  %84 = load i32, ptr %Index.addr.i21, align 4
  %85 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_0_0t(target("dx.RawBuffer", i32, 0, 0) %83, i32 %84)
  %86 = load i32, ptr %85, align 4
  %87 = load i32, ptr @_ZL5start, align 4
  %add6.i = add nsw i32 %86, %87
  %88 = load i32, ptr %i.addr.i, align 4
  store ptr @_ZL6second, ptr %this.addr.i4, align 4
  store i32 %88, ptr %Index.addr.i5, align 4
  %this1.i6 = load ptr, ptr %this.addr.i4, align 4
  %89 = load target("dx.RawBuffer", i32, 1, 0), ptr %this1.i6, align 4
  %90 = load i32, ptr %Index.addr.i5, align 4
  %91 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %89, i32 %90)
  store i32 %add6.i, ptr %91, align 4
  br label %_Z4mainj.exit

_Z4mainj.exit:                                    ; preds = %if.then.i, %if.else.i
  %92 = load i32, ptr %i.addr.i, align 4
  %add8.i = add i32 %92, 1
  %cbufferidx.i = getelementptr <{ float, target("dx.Padding", 12) }>, ptr addrspace(2) @weights, i32 %add8.i, i32 0
  %93 = load float, ptr addrspace(2) %cbufferidx.i, align 16
  %94 = load i32, ptr %i.addr.i, align 4
  store ptr @_ZL6picked, ptr %this.addr.i23, align 4
  store i32 %94, ptr %Index.addr.i24, align 4
  %this1.i25 = load ptr, ptr %this.addr.i23, align 4
  %95 = load target("dx.RawBuffer", float, 1, 0), ptr %this1.i25, align 4
  %96 = load i32, ptr %Index.addr.i24, align 4
  %97 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %95, i32 %96)
  store float %93, ptr %97, align 4
  ret void
}

; Function Attrs: nounwind willreturn memory(none)
declare i32 @llvm.dx.flattened.thread.id.in.group() #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_0_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)
declare i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0), i8) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0), i32) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_0_0t(target("dx.RawBuffer", i32, 0, 0), i32) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #4

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent noinline norecurse optnone "hlsl.numthreads"="2,1,1" "hlsl.shader"="compute" "no-infs-fp-math"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { nounwind willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!hlsl.cbs = !{!0}
!dx.rootsignatures = !{!1}
!llvm.module.flags = !{!9}
!dx.valver = !{!10}
!llvm.ident = !{!11}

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
!12 = !{!13}
!13 = distinct !{!13, !14, !"_ZN4hlsl18RWStructuredBufferIiE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!14 = distinct !{!14, !"_ZN4hlsl18RWStructuredBufferIiE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj"}
!15 = !{}
!16 = !{i64 4}
!17 = !{!18}
!18 = distinct !{!18, !19, !"_ZN4hlsl18RWStructuredBufferIiE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!19 = distinct !{!19, !"_ZN4hlsl18RWStructuredBufferIiE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj"}
!20 = !{!21}
!21 = distinct !{!21, !22, !"_ZN4hlsl18RWStructuredBufferIfE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!22 = distinct !{!22, !"_ZN4hlsl18RWStructuredBufferIfE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj"}
!23 = !{!24}
!24 = distinct !{!24, !25, !"_ZN4hlsl18RWStructuredBufferIiE38__createFromBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!25 = distinct !{!25, !"_ZN4hlsl18RWStructuredBufferIiE38__createFromBindingWithImplicitCounterEjjijPKcj"}
!26 = !{!27}
!27 = distinct !{!27, !28, !"_ZN4hlsl16StructuredBufferIiE27__createFromImplicitBindingEjjijPKc: %agg.result"}
!28 = distinct !{!28, !"_ZN4hlsl16StructuredBufferIiE27__createFromImplicitBindingEjjijPKc"}
!29 = !{!30}
!30 = distinct !{!30, !31, !"_ZN4hlsl16StructuredBufferIiE27__createFromImplicitBindingEjjijPKc: %agg.result"}
!31 = distinct !{!31, !"_ZN4hlsl16StructuredBufferIiE27__createFromImplicitBindingEjjijPKc"}

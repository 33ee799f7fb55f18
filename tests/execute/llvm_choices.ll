; A choice of pointers into two buffers, and handles that are kept in an array.
; run:
; expect u0: 10 0 0 21
; expect u1: 0 11 20 0
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
start:
  %handles = alloca [2 x target("dx.RawBuffer", i32, 1, 0)]
  %i = call i32 @llvm.dx.flattened.thread.id.in.group()
  %is_first = icmp eq i32 %i, 0
  br i1 %is_first, label %first, label %second
first:
  %u0 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %in_u0 = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %u0, i32 0)
  br label %join
second:
  %u1 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %in_u1 = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %u1, i32 %i)
  br label %join
join:
  %place = phi ptr [ %in_u0, %first ], [ %in_u1, %second ]
  %ten = add nsw i32 %i, 10
  store i32 %ten, ptr %place

  %low = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %high = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", i32, 1, 0) %low, ptr %handles
  %last = getelementptr inbounds target("dx.RawBuffer", i32, 1, 0), ptr %handles, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %high, ptr %last
  %slot = getelementptr inbounds target("dx.RawBuffer", i32, 1, 0), ptr %handles, i32 %i
  %kept = load target("dx.RawBuffer", i32, 1, 0), ptr %slot
  %index = add i32 %i, 2
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %kept, i32 %index)
  %twenty = add i32 %i, 20
  store i32 %twenty, ptr %element
  ret void
}

; The lanes meet again after a switch whose default cannot be reached, and a pointer leads into either address space.
; run:
; expect u0: 14 24 14 24, 7 7
target triple = "dxil-pc-shadermodel6.0-compute"

@shared = internal addrspace(3) global [4 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
start:
  %u0 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %lane = call i32 @llvm.dx.flattened.thread.id.in.group()
  %side = and i32 %lane, 1
  switch i32 %side, label %never [ i32 0, label %even
                                   i32 1, label %odd ]
never:
  unreachable
even:
  br label %join
odd:
  br label %join
join:
  %base = phi i32 [ 10, %even ], [ 20, %odd ]
  %lanes = call i32 @llvm.dx.wave.reduce.usum(i32 1)
  %sum = add i32 %base, %lanes
  %own = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %u0, i32 %lane)
  store i32 %sum, ptr %own

  %in_shared = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %generic = addrspacecast ptr addrspace(3) %in_shared to ptr
  %in_buffer = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %u0, i32 4)
  %is_first = icmp eq i32 %lane, 0
  %either = select i1 %is_first, ptr %in_buffer, ptr %generic
  store i32 7, ptr %either
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %seven = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 12)
  %last = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %u0, i32 5)
  store i32 %seven, ptr %last
  ret void
}

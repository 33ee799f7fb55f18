; By its token, the first sum is inside the loop, where each round has its own lanes. The second is after it.
; run:
; expect u0: 2 2 2 2, 4 4 4 4
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
start:
  %whole = call token @llvm.experimental.convergence.entry()
  %u0 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %lane = call i32 @llvm.dx.flattened.thread.id.in.group()
  %turn = and i32 %lane, 1
  br label %loop
loop:
  %round = phi i32 [ 0, %start ], [ %next, %loop ]
  %inside = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %whole) ]
  %next = add i32 %round, 1
  %is_due = icmp eq i32 %round, %turn
  br i1 %is_due, label %leave, label %loop
leave:
  %few = call i32 @llvm.dx.wave.reduce.usum(i32 1) [ "convergencectrl"(token %inside) ]
  %all = call i32 @llvm.dx.wave.reduce.usum(i32 1) [ "convergencectrl"(token %whole) ]
  %first = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %u0, i32 %lane)
  store i32 %few, ptr %first
  %later = add i32 %lane, 4
  %second = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %u0, i32 %later)
  store i32 %all, ptr %second
  ret void
}

; The intrinsics that load and store, atomics, a constructor, a copied argument, and a struct of mixed widths.
; run:
; given b0: 0*4 5 6 7 8
; given u1 float4: f32 1 2 3 4
; expect u0: 6 42 42 3, f64 2.5, u32 9 2
; expect u1: f32 1 2 3 -1
target triple = "dxil-pc-shadermodel6.0-compute"

%Mixed = type <{ i32, double }>
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
@answer = internal global i32 40
@table = internal constant [2 x %Mixed] [%Mixed <{ i32 1, double 1.5 }>, %Mixed <{ i32 2, double 2.5 }>]
@count = internal addrspace(3) global i32 undef

define internal void @start() {
  %old = load i32, ptr @answer
  %new = add i32 %old, 2
  store i32 %new, ptr @answer
  ret void
}

define internal i32 @spoil(ptr byval(i32) %copy) {
  %old = load i32, ptr %copy
  store i32 0, ptr %copy
  ret i32 %old
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %u0 = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %u1 = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %b0 = call target("dx.CBuffer", <{ <4 x i32>, <4 x i32> }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %zero = call i32 @llvm.dx.group.id(i32 0)
  %one = add i32 %zero, 1

  %row = call { i32, i32, i32, i32 } @llvm.dx.resource.load.cbufferrow.4(target("dx.CBuffer", <{ <4 x i32>, <4 x i32> }>) %b0, i32 %one)
  %six = extractvalue { i32, i32, i32, i32 } %row, 1
  %passed = call i32 @spoil(ptr byval(i32) @answer)
  %kept = load i32, ptr @answer
  store i32 1, ptr addrspace(3) @count
  %before = atomicrmw add ptr addrspace(3) @count, i32 2 seq_cst
  %three = load i32, ptr addrspace(3) @count
  %x = insertelement <4 x i32> poison, i32 %six, i64 0
  %y = insertelement <4 x i32> %x, i32 %passed, i64 1
  %z = insertelement <4 x i32> %y, i32 %kept, i64 2
  %w = insertelement <4 x i32> %z, i32 %three, i64 3
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %u0, i32 0, i32 poison, <4 x i32> %w)

  %item = getelementptr inbounds %Mixed, ptr @table, i32 %one
  %mixed = load %Mixed, ptr %item, align 1
  %double = extractvalue %Mixed %mixed, 1
  %two = extractvalue %Mixed %mixed, 0
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %u0, i32 16, i32 poison, double %double)
  %word = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %u0, i32 24)
  %old = atomicrmw sub ptr %word, i32 -9 seq_cst
  %next = getelementptr i8, ptr %word, i32 4
  %pair = cmpxchg ptr %next, i32 0, i32 %two seq_cst seq_cst

  %texel = call ptr @llvm.dx.resource.getpointer(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %u1, i32 0)
  %component = getelementptr float, ptr %texel, i32 %three
  %loaded = call { <4 x float>, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %u1, i32 0)
  %values = extractvalue { <4 x float>, i1 } %loaded, 0
  %first = extractelement <4 x float> %values, i32 %zero
  %negated = fneg float %first
  store float %negated, ptr %component
  ret void
}

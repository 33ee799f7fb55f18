; run:
; given t0: f32 1.5 -2
; expect u0: f32 3 -4
target triple = "dxil-pc-shadermodel6.6-compute"

@source = private constant [7 x i8] c"source\00"
@result = private constant [7 x i8] c"result\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  ; Space 0, register 0, an array of 1, and element 0 of that.
  %t0 = call target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @source)
  %u0 = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @result)
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %from = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 0, 0) %t0, i32 %i)
  %to = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %u0, i32 %i)
  %value = load float, ptr %from
  %twice = fmul fast float %value, 2.0
  store float %twice, ptr %to
  ret void
}

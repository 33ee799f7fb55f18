; Functions that take several operations, and arithmetic whose flags promise what is not so.
; run:
; tolerance: 1e-4
; given u0: f32 1 0.5 -2 -2.5
; expect u0: f32 1 0.5 -2 -2.5
; expect u0: f32 0.785398 2.677945 -1.570796 -2.356194
; expect u0: f32 1 1 -2 -3
; expect u0: f32 1 0.125 -8 -15.625
; expect u0: f32 2.718282 1.648721 0.135335 0.082085
; expect u0: f32 1.175201 0.521095 -3.626860 -6.050204
; expect u0: f32 0.294884 0.147442 -0.589768 -0.737210
; expect u0: f32 1 0 0 0
; expect u0: f32 1 1 1 1
target triple = "dxil-pc-shadermodel6.2-compute"

define internal void @put(i32 %index, <4 x float> %value) {
  %u0 = call target("dx.RawBuffer", <4 x float>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", <4 x float>, 1, 0) %u0, i32 %index, i32 0, <4 x float> %value)
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %u0 = call target("dx.RawBuffer", <4 x float>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %loaded = call { <4 x float>, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", <4 x float>, 1, 0) %u0, i32 0, i32 0)
  %x = extractvalue { <4 x float>, i1 } %loaded, 0
  %atan2 = call <4 x float> @llvm.atan2(<4 x float> %x, <4 x float> <float 1.0, float -1.0, float 0.0, float -2.5>)
  call void @put(i32 1, <4 x float> %atan2)
  %round = call <4 x float> @llvm.round(<4 x float> %x)
  call void @put(i32 2, <4 x float> %round)
  %powi = call <4 x float> @llvm.powi(<4 x float> %x, i32 3)
  call void @put(i32 3, <4 x float> %powi)
  %exp = call <4 x float> @llvm.exp(<4 x float> %x)
  call void @put(i32 4, <4 x float> %exp)
  %sinh = call <4 x float> @llvm.sinh(<4 x float> %x)
  call void @put(i32 5, <4 x float> %sinh)
  %normalize = call <4 x float> @llvm.dx.normalize(<4 x float> %x)
  call void @put(i32 6, <4 x float> %normalize)
  %step = call <4 x float> @llvm.dx.step(<4 x float> splat (float 0.75), <4 x float> %x)
  call void @put(i32 7, <4 x float> %step)
  %past_the_end = extractelement <4 x float> %x, i32 9
  %unused = insertelement <4 x float> %x, float %past_the_end, i32 7
  %is_finite = fcmp fast olt <4 x float> %x, splat (float 0x7FF0000000000000)
  %finite = uitofp <4 x i1> %is_finite to <4 x float>
  call void @put(i32 8, <4 x float> %finite)
  ret void
}

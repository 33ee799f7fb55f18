; Two shaders of one library, chosen by their profiles. Inputs are named by their values, and outputs by metadata.
; run: -T vs_6_0
; run: -T ps_6_0
; draw: 3 triangles
; given in.POSITION0 float4: f32 -1 -1 0 1, -1 3 0 1, 3 -1 0 1
; expect target: f32 0.25 0.5 1 1
target triple = "dxil-pc-shadermodel6.3-library"

define void @corner() "hlsl.shader"="vertex" {
  %POSITION0 = call <4 x float> @llvm.dx.load.input(i32 4, i32 0, i32 0, i8 0, i32 poison)
  call void @llvm.dx.store.output(i32 4, i32 0, i32 0, i8 0, i32 poison, <4 x float> %POSITION0), !hlsl.semantic !0
  call void @llvm.dx.store.output(i32 4, i32 0, i32 0, i8 0, i32 poison, [2 x float] [float 0.25, float 0.5]), !hlsl.semantic !1
  ret void
}

define void @shade() "hlsl.shader"="pixel" {
  %SV_POSITION0 = call <4 x float> @llvm.dx.load.input(i32 4, i32 0, i32 0, i8 0, i32 poison)
  %TINT0 = call [2 x float] @llvm.dx.load.input(i32 4, i32 0, i32 0, i8 0, i32 poison)
  %red = extractvalue [2 x float] %TINT0, 0
  %green = extractvalue [2 x float] %TINT0, 1
  %x = extractelement <4 x float> %SV_POSITION0, i32 0
  %is_outside = fcmp olt float %x, 0.0
  call void @llvm.dx.discard(i1 %is_outside)
  %slope = call float @llvm.dx.ddx.fine(float %x)
  %r = insertelement <4 x float> splat (float 1.0), float %red, i32 0
  %g = insertelement <4 x float> %r, float %green, i32 1
  %b = insertelement <4 x float> %g, float %slope, i32 2
  call void @llvm.dx.store.output(i32 4, i32 0, i32 0, i8 0, i32 poison, <4 x float> %b), !hlsl.semantic !2
  ret void
}

!0 = !{!"SV_Position"}
!1 = !{!"TINT0"}
!2 = !{!"SV_Target0"}

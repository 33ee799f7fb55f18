// Where each argument of a sampling method goes, and what stands for those left out.
// run: -T ps_6_8
// check: @dx.op.sample.f32(i32 60, ...float 1.000000e+00, float 2.000000e+00, float undef, float undef, i32 0, i32 0, i32 undef, float undef)
// check: @dx.op.sampleBias.f32(i32 61, ...i32 -1, i32 2, i32 undef, float -1.600000e+01, float 3.000000e+00)
// check: @dx.op.sampleLevel.f32(i32 62, ...float 4.000000e+00, i32 undef, i32 undef, i32 undef, float 5.000000e+00)
// check: @dx.op.sampleCmpLevel.f32(i32 224, ...i32 undef, float 5.000000e-01, float 6.000000e+00)
// check: @dx.op.sampleCmpGrad.f32(i32 254, ...float 5.000000e-01, float 7.000000e+00, float 7.000000e+00, float undef, float 8.000000e+00, float 8.000000e+00, float undef, float undef)
// check: @dx.op.textureGatherCmp.f32(i32 74, ...i32 3, i32 3, i32 2, float 5.000000e-01)
// check: @dx.op.calculateLOD.f32(i32 81, ...float undef, i1 false)
// check: @dx.op.checkAccessFullyMapped.i32(i32 71,
// check: @dx.op.writeSamplerFeedbackBias(i32 175, ...float undef, float 9.000000e+00, float undef)
Texture2D image;
TextureCubeArray cubes;
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
SamplerState plain;
SamplerComparisonState comparing;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    uint status;
    float4 sum = image.Sample(plain, float2(1, 2)) + image.SampleBias(plain, uv, -20, int2(-1, 2), 3, status);
    sum += cubes.SampleLevel(plain, float4(1, 2, 3, 4), 5);
    sum += image.SampleCmpLevel(comparing, uv, 0.5, 6) + image.SampleCmpGrad(comparing, uv, 0.5, 7, 8);
    sum += image.GatherCmpBlue(comparing, uv, 0.5, 0, 1, 2, 3) + image.CalculateLevelOfDetailUnclamped(plain, uv);
    feedback.WriteSamplerFeedbackBias(image, plain, uv, 9);
    return CheckAccessFullyMapped(status) ? sum : 0;
}

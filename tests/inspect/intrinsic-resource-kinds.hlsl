// The kinds of resource that the execution tests cannot bind.
// run: -T ps_6_7
// check: ; samples texture f32 2dMS4 T0 t0
// check: ; volume texture...snorm_f32 3d T1 t1
// check: ; words texture u32 2d T2 t2
// check: ; ordered UAV...unorm_f32 2d U0 u0
// check: ; written UAV f32 2darrayMS U1 u1
// check: @dx.op.textureLoad.f32(i32 66, ..., i32 3, i32 1, i32 2, i32 undef,
// check: @dx.op.texture2DMSGetSamplePosition(i32 75, ..., i32 2)
// check: @dx.op.sample.f32(i32 60, ..., float 5.000000e-01, float 2.500000e-01, float 1.000000e+00, float undef, i32 1, i32 2, i32 3,
// check: @dx.op.textureGatherRaw.i32(i32 223,
// check: @dx.op.textureStoreSample.f32(i32 225, ..., i32 4, i32 5, i32 6, ..., i8 15, i32 1)
// check: ; Raster Ordered UAVs
// check: ; Barycentrics
Texture2DMS<float4, 4> samples : register(t0);
Texture3D<snorm float4> volume : register(t1);
Texture2D<uint> words : register(t2);
RasterizerOrderedTexture2D<unorm float4> ordered : register(u0);
RWTexture2DMSArray<float4> written : register(u1);
SamplerState nearest : register(s0);

void main(float3 weights : SV_Barycentrics) {
    float4 sum = samples.Load(int2(1, 2), 3) + samples.GetSamplePosition(2).xyxy;
    sum += volume.Sample(nearest, float3(0.5, 0.25, 1), int3(1, 2, 3)) + words.GatherRaw(nearest, weights.xy);
    ordered[uint2(0, 0)] += sum;
    written.sample[1][uint3(4, 5, 6)] = sum;
}

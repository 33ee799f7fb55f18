// Loads, samples, gathers and sizes, and stores of some of a texel's channels.
// run: -T cs_6_0
// given t0 float2 2x2: f32 1 10, 2 20, 3 30, 4 40
// given t1 uint 1x1x3: 7 8 9
// given s0:
// given s1 linear:
// given u1 float4 1x1: f32 1 2 3 4
// expect u0: f32 2 20 4 40, 3 30 2.5 25, 3 4 2 1, 30 40 20 10, 2 2 1 3, 9 2 20 0
// expect u1: f32 8 2 7 5
Texture2D<float2> image : register(t0);
Texture2DArray<uint> layers : register(t1);
SamplerState nearest : register(s0);
SamplerState blending : register(s1);
RWStructuredBuffer<float4> result : register(u0);
RWTexture2D<float4> texels : register(u1);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    result[0] = float4(image[uint2(1, 0)], image.Load(int3(0, 0, 0), int2(1, 1)));
    result[1] = float4(image.SampleLevel(nearest, 0.25, 0, int2(0, 1)), image.SampleLevel(blending, 0.5, 0));
    result[2] = image.Gather(nearest, 0.5);
    result[3] = image.GatherGreen(nearest, 0.5);
    float4 sizes;
    uint width, height, count;
    image.GetDimensions(0, sizes.x, sizes.y, sizes.z);
    layers.GetDimensions(width, height, count);
    result[4] = float4(sizes.xyz, count);
    result[5] = float4(layers.mips[0][uint3(0, 0, 2)], image.SampleGrad(nearest, float2(0.75, 0.25), 0, 0), 0);
    texels[uint2(0, 0)].zx = float2(7, 8);
    texels[uint2(0, 0)][zero + 3] += 1;
}

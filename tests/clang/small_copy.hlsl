// Clang's optimiser copies these eight bytes as an i64, which the shader must not demand of the hardware.
// Clang takes -triple dxil-pc-shadermodel6.0-compute
// run:
// fires: refine-types
// check-not: 64-Bit integer
// given t0: 1 f32 1.5 u32 2 f32 -2.5
// expect u0: 1 f32 1.5 u32 2 f32 -2.5
struct Pair { int count; float weight; };
StructuredBuffer<Pair> source : register(t0);
RWStructuredBuffer<Pair> result : register(u0);

[numthreads(2, 1, 1)]
void main(unsigned int i : SV_GroupIndex) { result[i] = source[i]; }

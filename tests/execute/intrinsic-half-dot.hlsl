// run: -T cs_6_4 -enable-16bit-types
// given t0: f32 1 2 3 4
// expect u0: f32 11.5
StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float> result : register(u0);

[numthreads(1, 1, 1)]
void main() { result[0] = dot2add(half2(source[0].xy), half2(source[0].zw), 0.5); }

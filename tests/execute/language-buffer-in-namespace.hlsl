// The members of a buffer are known outside its namespace too.
// run: -T cs_6_0
// given b0: 7 8
// expect u0: 7 8
namespace scene {
cbuffer Constants : register(b0) { uint first; uint second; };
}
RWStructuredBuffer<uint2> result : register(u0);

[numthreads(1, 1, 1)]
void main() { result[0] = uint2(first, scene::second); }

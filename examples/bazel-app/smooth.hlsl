#include <filter.hlsli>

StructuredBuffer<float> samples;
RWStructuredBuffer<float> smoothed;

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint i : SV_DispatchThreadID) { smoothed[i] = filter(float3(samples[i], samples[i + 1], samples[i + 2])); }

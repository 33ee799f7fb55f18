#include "frame.hlsli"

struct Probe {
    float3 position;
    float3 normal;
};

StructuredBuffer<Probe> probes : register(t1);
RWStructuredBuffer<float3> colors : register(u0);

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float depth = mul(viewProjection, float4(probes[id].position, 1)).w;
    colors[id] = illuminate(probes[id].normal, depth);
}

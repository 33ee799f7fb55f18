#include "frame.hlsli"

Texture2D<float4> albedo : register(t0);
SamplerState bilinear : register(s0);

struct Varyings {
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

Varyings vs(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
    Varyings output = {mul(viewProjection, float4(position, 1)), normal, uv};
    return output;
}

float4 ps(Varyings input) : SV_Target {
    return albedo.Sample(bilinear, input.uv) * float4(illuminate(normalize(input.normal), input.position.w), 1);
}

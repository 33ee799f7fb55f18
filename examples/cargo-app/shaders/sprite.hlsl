#include "include/fog.hlsli"

cbuffer Sprite : register(b1) {
    float opacity;
    float3 tint;
    float2 offsets[2];
    float4x4 transform;
};
Texture2D<float4> atlas : register(t3);
SamplerState bilinear : register(s0);

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target {
    float4 color = mul(transform, atlas.Sample(bilinear, uv + offsets[1])) * float4(tint, opacity);
    return apply_fog(color, position.w);
}

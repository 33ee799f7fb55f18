// A pixel shader with a normal map, point lights and optional fog.
//
//     hlslc -T ps_6_0 -D FOG=1 -D LIGHTS=8 examples/lit.hlsl -Fo lit.dxil

#ifndef LIGHTS
#define LIGHTS 4
#endif

struct Light {
    float3 position;
    float range;
    float3 colour;
};

cbuffer Frame : register(b0) {
    float3 eye;
    float fogDensity;
    float3 fogColour;
    float shininess;
    float3 ambient;
    Light lights[LIGHTS];
};

Texture2D<float4> albedoMap : register(t0);
Texture2D<float2> normalMap : register(t1);
SamplerState trilinear : register(s0);

struct Pixel {
    float4 position : SV_Position;
    float3 world : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD;
};

float3 surfaceNormal(Pixel pixel) {
    float2 xy = normalMap.Sample(trilinear, pixel.uv) * 2 - 1;
    float3 bitangent = cross(pixel.normal, pixel.tangent.xyz) * pixel.tangent.w;
    float3x3 frame = float3x3(pixel.tangent.xyz, bitangent, pixel.normal);
    return normalize(mul(float3(xy, sqrt(saturate(1 - dot(xy, xy)))), frame));
}

float3 shade(Light light, float3 world, float3 normal, float3 albedo) {
    float3 toLight = light.position - world;
    float3 direction = normalize(toLight);
    float3 halfway = normalize(direction + normalize(eye - world));
    float falloff = saturate(1 - length(toLight) / light.range);
    float specular = pow(saturate(dot(normal, halfway)), shininess);
    return light.colour * falloff * falloff * (albedo * saturate(dot(normal, direction)) + specular);
}

float4 main(Pixel pixel) : SV_Target {
    float4 albedo = albedoMap.Sample(trilinear, pixel.uv);
    clip(albedo.a - 0.5);

    float3 normal = surfaceNormal(pixel);
    float3 colour = ambient * albedo.rgb;
    [unroll]
    for (uint i = 0; i < LIGHTS; ++i)
        colour += shade(lights[i], pixel.world, normal, albedo.rgb);
#if FOG
    colour = lerp(fogColour, colour, exp(-fogDensity * distance(eye, pixel.world)));
#endif
    return float4(colour, albedo.a);
}

struct Light {
    float3 direction;
    float intensity;
    float2 range;
};

cbuffer Frame : register(b0) {
    float4x4 viewProjection;
    Light lights[4];
    float ambient;
    float3 fogColor;
    float fogDensity;
};

float3 illuminate(float3 normal, float depth) {
    float3 color = ambient;
    for (int i = 0; i < LIGHTS; i++) {
        if (depth >= lights[i].range.x && depth <= lights[i].range.y) {
            color += lights[i].intensity * saturate(dot(normal, lights[i].direction));
        }
    }
#ifdef FOG
    color = lerp(color, fogColor, saturate(depth * fogDensity));
#endif
    return color;
}

// run: -T ps_6_0
struct Light { float3 colour; float range; };

float3 main(float distance : DISTANCE) : SV_Target {
    Light light;
    light.colour = 1;
    float scaled = light.range * 2;
    return light.colour * (scaled - distance);
}

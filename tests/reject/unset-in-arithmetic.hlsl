// run: -T ps_6_0
// needs lowering: only a value that reaches a store or an output counts
struct Light { float3 colour; float range; };

float3 main(float distance : DISTANCE) : SV_Target {
    Light light;
    light.colour = 1;
    float scaled = light.range * 2;
    return light.colour * (scaled - distance);
}

// run: -T ps_6_0 -WX
// needs lowering: what is written is known only once calls are inlined and constants folded
struct Targets { float4 colour : SV_Target0; float2 extra[2] : SV_Target1; };

Targets main(float3 colour : COLOUR) {
    Targets targets;
    targets.colour.rgb = colour;
    targets.extra[0] = 1;
    return targets;
}

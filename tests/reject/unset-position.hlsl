// run: -T vs_6_0
// needs lowering: what is written is known only once calls are inlined and constants folded
float4 main(float3 at : AT) : SV_Position {
    float4 position;
    position.xyz = at;
    return position;
}

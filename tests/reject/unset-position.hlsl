// run: -T vs_6_0
float4 main(float3 at : AT) : SV_Position {
    float4 position;
    position.xyz = at;
    return position;
}

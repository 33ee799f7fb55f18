// HLSL 2016 multiplies small whole powers out, so a negative base keeps a value.
// run: -T cs_6_0 -HV 2016
// given u0: f32 -2 -2 -2 -2
// expect u0: f32 -8 -0.5 1 -32
RWStructuredBuffer<float4> values : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float4 x = values[0];
    values[0] = float4(pow(x.x, 3), pow(x.y, -1), pow(x.z, 0), pow(x.w, 5));
}

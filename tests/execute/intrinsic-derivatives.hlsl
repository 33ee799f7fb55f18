// Derivatives in a compute shader, whose lanes 0 to 3 are a quad.
// run: -T cs_6_6
// expect u0: f32 3 -5 8 3
RWStructuredBuffer<float4> result : register(u0);

[numthreads(2, 2, 1)]
void main(uint2 at : SV_GroupThreadID) {
    float slope = 3.0 * at.x - 5.0 * at.y;
    result[0] = float4(ddx(slope), ddy_fine(slope), fwidth(slope), ddx_fine(slope));
}

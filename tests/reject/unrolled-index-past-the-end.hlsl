// run: -T ps_6_0
// needs lowering: the index is constant only once the loop is unrolled
float main(float3 taps : TAPS) : SV_Target {
    float pair[2] = { taps.x, taps.y };
    float sum = taps.z;
    [unroll] for (uint i = 0; i <= 2; i++)
        sum += pair[i];
    return sum;
}

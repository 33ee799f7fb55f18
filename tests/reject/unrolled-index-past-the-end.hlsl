// run: -T ps_6_0
float main(float3 taps : TAPS) : SV_Target {
    float pair[2] = { taps.x, taps.y };
    float sum = taps.z;
    [unroll] for (uint i = 0; i <= 2; i++)
        sum += pair[i];
    return sum;
}

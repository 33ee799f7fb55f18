// Constant arithmetic gives one NaN on every host. As in DXC, a zero factor removes the infinity of a logarithm, but not
// that of `rsqrt`.
// run: -T cs_6_0
// expect u0: 0x7FC00000*3 0x7F800000 1 f32 0 1
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float zero = 0;
    result[0] = asuint((float)(0.0 / 0.0));
    result[1] = asuint(zero / zero);
    result[2] = asuint((float)sqrt(-1.0));
    result[3] = asuint(rsqrt(zero));
    result[4] = isnan(normalize(zero.xxx).y);
    result[5] = asuint(zero * log2(zero));
    result[6] = asuint(pow(zero, zero));
}

// Constants give the infinities and NaNs that a GPU would, and a zero factor does not hide them.
// run: -T cs_6_0
// expect u0: 0x7FC00000*5 0x7F800000 0xFF800000 1
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float zero = 0;
    result[0] = asuint((float)(0.0 / 0.0));
    result[1] = asuint(zero / zero);
    result[2] = asuint((float)sqrt(-1.0));
    result[3] = asuint(sqrt(zero - 1));
    result[4] = asuint(acos(zero + 2));
    result[5] = asuint(rsqrt(zero));
    result[6] = asuint(log2(zero));
    result[7] = isnan(normalize(zero.xxx).y);
}

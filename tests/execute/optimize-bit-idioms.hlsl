// Bit reversal that is written out becomes one operation, also of a number whose high bits are known to be zero.
// run: -T cs_6_0
// check: Bfrev
// check-not: 1431655765
// check-not: 252645135
// given t0: 0x12345678 1 0
// expect u0: 0x1e6a2c48 0x1e000000 3 1, 0x80000000 0x80000000 31 1, 0 0 32 0
// expect u0: 0x1e400000 0 0 0, 0x80000000 0 0 0, 0 0 0 0
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint4> result : register(u0);

uint reversed(uint bits) {
    bits = (bits << 16) | (bits >> 16);
    bits = ((bits & 0x55555555) << 1) | ((bits & 0xaaaaaaaa) >> 1);
    bits = ((bits & 0x33333333) << 2) | ((bits & 0xcccccccc) >> 2);
    bits = ((bits & 0x0f0f0f0f) << 4) | ((bits & 0xf0f0f0f0) >> 4);
    return ((bits & 0x00ff00ff) << 8) | ((bits & 0xff00ff00) >> 8);
}

[numthreads(3, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    uint x = given[i];
    result[i] = uint4(reversed(x), reversed(x & 255), 31 - firstbithigh(x), (uint)(float)sign((float)x));
    result[3 + i] = uint4(reversed(x & 1023), 0, 0, 0);
}

// A constant over an unknown divisor bounds a loop, as does a remainder. Waves have eight lanes.
// run: -T cs_6_0
// given t0: 1 3 5 13
// expect u0: 78 10 3 0,  78 10 3 0,  0 0 0 0,  1 6 15 21,  10 10 10 10
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
    uint n = given[t], sums[5] = { 0, 0, 0, 0, 0 };
    [unroll] for (uint i = 0; i < 12 / n; ++i) sums[0] += i + 1;
    [unroll] for (int j = 0; j < -12 / -(int)n; ++j) sums[1] += j + 1;
    [unroll] for (int k = 0; k < 12 / -(int)n; ++k) sums[2] += k + 1;
    [unroll] for (int l = 0; (int)(n % 7) > l; ++l) sums[3] += l + 1;
    [unroll] for (uint m = 0; m < 32 / WaveGetLaneCount(); ++m) sums[4] += m + 1;
    [unroll] for (uint row = 0; row < 5; ++row) result[4 * row + t] = sums[row];
}

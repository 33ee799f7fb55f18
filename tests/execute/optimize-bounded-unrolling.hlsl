// A loop whose count is only bounded can be unrolled, also where it ends in another loop.
// run: -T cs_6_0
// given t0: 4 5 6 7
// expect u0: 0 5 12 21
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
    uint n = given[t], sum = 0;
    [unroll] for (uint i = 0; i < (n & 3); ++i) {
        [loop] for (uint j = 0; j < n; ++j) sum += 1;
    }
    result[t] = sum;
}

// More branches on one value than InstCombine is shown.
// run: -T cs_6_0
// given t0: 0 63 66 69 70
// expect u0: 1 64 67 70 0
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

[numthreads(5, 1, 1)]
void main(uint t : SV_GroupIndex) {
    uint x = given[t];
    [unroll] for (uint i = 0; i < 70; ++i) {
        [branch] if (x < i + 1) {
            result[t] = i + 1;
            return;
        }
    }
}

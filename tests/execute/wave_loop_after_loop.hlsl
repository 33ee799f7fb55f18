// All lanes meet between two loops, though nothing else stands there.
// run: -T cs_6_0
// expect u0: 2 2 2 2, 2 2 2 2
RWStructuredBuffer<uint> result : register(u0);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    for (uint round = 0;; round++) {
        if (round == (lane & 1)) {
            result[lane] = WaveActiveSum(1u);
            break;
        }
    }
    for (uint turn = 0;; turn++) {
        if (turn < lane / 2) continue;
        uint lanes = WaveActiveSum(1u);
        result[4 + lane] = lanes;
        if (lanes > 0) break;
    }
}

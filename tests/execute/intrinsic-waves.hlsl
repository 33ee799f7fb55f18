// Reductions, scans, votes and reads across a wave and its quads, as lane 5 sees them.
// run: -T cs_6_5
// expect u0: 28 0xfffffffd 0 4, 10 120 2 0xaa, 0 7 0 8, 1 0 1 0, 3 6 0x30 4, 4 7 6 7, 1 0 5 2
RWStructuredBuffer<uint4> result : register(u0);

[numthreads(8, 1, 1)]
void main() {
    uint lane = WaveGetLaneIndex();
    bool odd = lane % 2;
    uint4 alike = WaveMatch(odd ? 1 : 0);
    uint4 answers[] = {
        uint4(WaveActiveSum(lane), WaveActiveMin(int(lane) - 3), WaveActiveMin(lane - 3), WaveActiveCountBits(odd)),
        uint4(WavePrefixSum(lane), WavePrefixProduct(lane + 1), WavePrefixCountBits(odd), WaveActiveBallot(odd).x),
        uint4(WaveActiveBitAnd(lane), WaveActiveBitOr(lane), WaveActiveBitXor(lane), WaveGetLaneCount()),
        uint4(WaveActiveAnyTrue(odd), WaveActiveAllTrue(odd), WaveActiveAllEqual(uint2(lane / 8, lane))),
        uint4(WaveReadLaneFirst(lane + 3), WaveReadLaneAt(lane * 2, 3), WaveMatch(uint2(lane / 2, lane / 4)).x,
              WaveMultiPrefixSum(lane, alike)),
        uint4(QuadReadAcrossX(lane), QuadReadAcrossY(lane), QuadReadAcrossDiagonal(lane), QuadReadLaneAt(lane, 3)),
        uint4(QuadAny(lane == 6), QuadAll(lane != 6), lane, WaveMultiPrefixCountBits(true, alike)),
    };
    if (lane == 5) {
        for (uint i = 0; i < 7; i++) result[i] = answers[i];
    }
}

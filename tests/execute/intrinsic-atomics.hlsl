// Atomics on each kind of target. Minimum and maximum compare as the target's type does.
// run: -T cs_6_6
// given u0: 0 0 0 0 0 0
// given u2 uint 2x1: 0 5
// expect u0: i32 -2, u32 0xffffffff 6 0xf, u64 0x400000000
// expect u1: 0xfffffffe 4 9 5, f32 2.5 0, u32 0xffffffff 1
// expect u2: 4 9
struct Totals {
    int least;
    uint most;
    uint2 lanes;
    uint64_t wide;
};
RWStructuredBuffer<Totals> totals : register(u0);
RWByteAddressBuffer raw : register(u1);
RWTexture2D<uint> image : register(u2);
groupshared uint counts[2];
groupshared float level;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    counts[lane % 2] = 0;
    level = 0;
    GroupMemoryBarrierWithGroupSync();
    int centred = int(lane) - 2;
    InterlockedMin(totals[0].least, centred);
    InterlockedMax(totals[0].most, uint(centred));
    InterlockedAdd(totals[0].lanes.x, lane);
    InterlockedOr(totals[0].lanes.y, 1u << lane);
    InterlockedAdd(totals[0].wide, 0x100000000ull);
    InterlockedAdd(image[uint2(0, 0)], 1);
    InterlockedAdd(counts[1], 1);
    raw.InterlockedMin(0, centred);
    raw.InterlockedMax(24, uint(centred));
    raw.InterlockedMax(28, centred);
    GroupMemoryBarrierWithGroupSync();
    if (lane == 0) {
        uint count, texel;
        InterlockedCompareExchange(counts[1], 4, 9, count);
        InterlockedCompareExchange(image[uint2(1, 0)], 5, 9, texel);
        raw.Store3(4, uint3(count, counts[1], texel));
        float before;
        InterlockedExchange(level, 2.5, before);
        raw.Store2(16, asuint(float2(level, before)));
    }
}

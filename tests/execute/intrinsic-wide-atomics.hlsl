// Atomics on 64-bit integers and on the bits of floats.
// run: -T cs_6_6
// given u0: u64 0xffffffff 0 0
// given u1: f32 1.5 2.5 0
// expect u0: u64 0x100000003 0x300000000 0x400000000
// expect u1: f32 4 -1 2.5
RWByteAddressBuffer wide : register(u0);
RWByteAddressBuffer floats : register(u1);
groupshared uint64_t total;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    if (i == 0)
        total = 0;
    GroupMemoryBarrierWithGroupSync();
    wide.InterlockedAdd64(0, 1);
    wide.InterlockedMax64(8, uint64_t(i) << 32);
    InterlockedAdd(total, 1ull << 32);
    GroupMemoryBarrierWithGroupSync();
    if (i == 0) {
        wide.Store<uint64_t>(16, total);
        float old;
        floats.InterlockedCompareStoreFloatBitwise(0, 1.5, 4);
        floats.InterlockedCompareStoreFloatBitwise(0, 1.5, 9);
        floats.InterlockedExchangeFloat(4, -1, old);
        floats.Store(8, asuint(old));
    }
}

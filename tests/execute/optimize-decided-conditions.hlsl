// What a branch has decided holds inside it and not after it. A constant that it gives an index may be out of bounds
// where the code never runs, and wave operations still see their own lanes.
// run: -T cs_6_0
// given t0: 3 0 3 9 20 3 0 9
// expect u0: 112 3 112 53 2 112 3 53
// expect u0: 7 0x80000000 7 0 0 7 0x80000000 0
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);
groupshared uint slots[8];

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    uint x = given[i];
    slots[i] = i;
    GroupMemoryBarrierWithGroupSync();
    uint value = 0;
    if (x == 3) {
        value = 100 + WaveActiveSum(x) + slots[x];
    } else if (x == 1000) {
        value = slots[x] + 7 / (x - 1000);
    } else if (x < 10) {
        if (x >= 15) value = 9999;
        else if (x != 0) value = 50;
        value += x == 3 ? 1000 : 3;
    }
    result[i] = value + (x > 15 ? 2 : 0);

    // A float that equals zero may be the other zero.
    precise float number = asfloat(x == 0 ? 0x80000000 : asuint((float)x));
    uint bits = 0;
    [branch] if (number == 0) bits = asuint(number);
    else if (number == 3) bits = (uint)(number * 2.5);
    result[8 + i] = bits;
}

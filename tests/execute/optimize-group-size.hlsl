// `[numthreads]` bounds a thread's place in its group, but not in the dispatch. A resource that only this shows to be
// unused keeps its register, as in DXC, so `given` is t1.
// run: -T cs_6_0
// check-not: threadIdInGroup.i32(i32 95, i32 2)
// check: spare...t0
// check: given...t1
// dispatch: 2
// given t0: 9
// given t1: 10 20 30 40
// expect u0: 10 21 32 43 10 21 32 43, 0 1 2 3 0 1 2 3
StructuredBuffer<uint> spare;
StructuredBuffer<uint> given;
RWStructuredBuffer<uint> result : register(u0);

[numthreads(4, 1, 1)]
void main(uint3 place : SV_GroupThreadID, uint flat : SV_GroupIndex, uint i : SV_DispatchThreadID) {
    uint value = given[place.x % 4] + 100 * place.z;
    if (flat >= 4) value += spare[flat];
    result[i] = value + (flat & 3);
    result[8 + i] = i & 3;
}

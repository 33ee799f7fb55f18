// Each thread sees its own position in the group and in the dispatch.
// run: -T cs_6_0
// dispatch: 1 2
// expect u0: 0 0 0 0, 1 0 1 1, 10 10 0 0, 11 10 1 1

RWStructuredBuffer<uint4> results : register(u0);

struct Ids {
    uint2 group : SV_GroupID;
    int index : SV_GroupIndex;
};

[numthreads(2, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID, Ids ids, uint local : SV_GroupThreadID) {
    results[thread.y * 2 + thread.x] = uint4(thread.x + 10 * thread.y, ids.group.x + 10 * ids.group.y, local, ids.index);
}

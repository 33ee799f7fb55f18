// An index into an array in a payload stays in that field, whatever is added to it.
// run: -T lib_6_3
// check: getelementptr %struct.Payload, %struct.Payload* %0, i32 0, i32 1, i32 %
// check: getelementptr %struct.Payload, %struct.Payload* %0, i32 0, i32 2, i32 %
// check-not: i32 0, i32 3,
// Loads of two fields do not become one load with a choice of the index.
// run: -T as_6_5 -E amplify
// check: phi float
// check-not: phi i32
struct Payload {
    float first;
    float before[4];
    float beyond[4];
    float last[4];
};
int index;

[shader("miss")]
void miss(inout Payload payload) {
    payload.before[index - 1] = 1;
    payload.beyond[index + 5] = 2;
}

groupshared Payload common;
RWStructuredBuffer<float> values;

[numthreads(4, 1, 1)]
void amplify(uint id : SV_GroupIndex) {
    common.first = values[4];
    common.last[id] = values[id];
    GroupMemoryBarrierWithGroupSync();
    float chosen;
    [branch] if (id == 1) chosen = common.first;
    else chosen = common.last[1];
    values[id] = chosen;
    DispatchMesh(1, 1, 1, common);
}

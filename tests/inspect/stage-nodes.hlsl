// The handles of a node say what they stand for, and its records are reached through pointers.
// run: -T lib_6_8
// check: @dx.op.annotateNodeRecordHandle(i32 251, ...{ i32 869, i32 16 })
// check: @dx.op.annotateNodeHandle(i32 249, ...{ i32 22, i32 8 })
// check: @dx.op.annotateNodeRecordHandle(i32 251, ...{ i32 38, i32 8 })
// check: @dx.op.createNodeOutputHandle(i32 247, i32 1)
// check: @dx.op.allocateNodeOutputRecords(i32 238, ..., i32 1, i1 true)
// check: @dx.op.incrementOutputCount(i32 240, ..., i32 2, i1 false)
// check: atomicrmw add i32 addrspace(6)*
// check: @dx.op.barrierByNodeRecordHandle(i32 246,
// check: @dx.op.finishedCrossGroupSharing(i32 243,
// check: @dx.op.getInputRecordCount(i32 242,
// check: = !{!"consume", i32 3}
// check: = !{i32 4, i32 5, i32 3}

struct [NodeTrackRWInputSharing] Work { uint finished; uint3 grid : SV_DispatchGrid; };
struct Item { float2 value; };

RWStructuredBuffer<float2> results : register(u0);

void send(NodeOutput<Item> output, float value) {
    ThreadNodeOutputRecords<Item> records = output.GetThreadNodeOutputRecords(1);
    records.Get().value = value;
    records.OutputComplete();
}

[Shader("node")]
[NodeMaxDispatchGrid(8, 8, 1)]
[NumThreads(4, 1, 1)]
void produce(uint thread : SV_GroupIndex, globallycoherent RWDispatchNodeInputRecord<Work> input,
             [MaxRecords(8)] [NodeArraySize(4)] [NodeID("consume")] NodeOutputArray<Item> outputs,
             [MaxRecordsSharedWith(outputs)] EmptyNodeOutput tick) {
    InterlockedAdd(input.Get().finished, 1);
    Barrier(input, DEVICE_SCOPE | GROUP_SYNC);
    if (input.FinishedCrossGroupSharing())
        tick.GroupIncrementOutputCount(2);
    send(outputs[thread], input.Get().grid[thread % 3]);
}

[Shader("node")]
[NodeLaunch("coalescing")]
[NodeID("consume", 3)]
[NumThreads(4, 1, 1)]
void consume(uint thread : SV_GroupIndex, [MaxRecords(4)] GroupNodeInputRecords<Item> items) {
    if (thread < items.Count())
        results[thread] = items[thread].value;
}

// A thread-launch node is a group of one, and may ask for records as a group. A ray query has a constructor.
// run: -T lib_6_8
// check: @dx.op.allocateNodeOutputRecords(i32 238, ..., i32 1, i1 false)
// check: @dx.op.allocateRayQuery(i32 178, i32 1)
struct Record { uint status; };

[Shader("node")] [NodeLaunch("thread")]
void main([MaxRecords(1)] NodeOutput<Record> output) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query = RayQuery<RAY_FLAG_FORCE_OPAQUE>();
    GroupNodeOutputRecords<Record> records = output.GetGroupNodeOutputRecords(1);
    records.Get().status = query.CommittedStatus();
    records.OutputComplete();
}

// run: -T lib_6_8

struct Plain { float value; };
struct [raypayload] Payload { float value : read(caller) : write(miss); };

[shader("miss")] void unmarked(inout Plain payload) {}
[shader("miss")] void read_only(Payload payload) {}
[shader("closesthit")] void no_attributes(inout Payload payload) {}
export float takes_object(Texture2D<float> image) { return image[uint2(0, 0)]; }

[shader("node")] [numthreads(1, 1, 1)] void no_grid() {}
[shader("node")] [NodeLaunch("thread")] void wrong_input(DispatchNodeInputRecord<Plain> input) {}
[shader("node")] [NodeLaunch("thread")] void no_group(uint index : SV_GroupIndex) {}
[shader("node")] [NodeLaunch("thread")] void selfish([MaxRecordsSharedWith(output)] NodeOutput<Plain> output) {}

[shader("node")] [numthreads(1, 1, 1)] [NodeMaxDispatchGrid(2, 1, 1)]
void no_grid_field(DispatchNodeInputRecord<Plain> input) {}

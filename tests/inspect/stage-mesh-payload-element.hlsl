// An element of a groupshared array is copied to a variable, once the whole group has written it.
// run: -T as_6_5
// check: @dx.op.barrier(i32 80, i32 9)
// check: alloca %struct.Payload
// check-not: dispatchMesh... addrspace(3)
struct Payload { uint values[2]; };
groupshared Payload payloads[2];
uint chosen;

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    payloads[thread / 2].values[thread % 2] = thread;
    DispatchMesh(1, 1, 1, payloads[chosen]);
}

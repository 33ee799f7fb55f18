// One slot of the descriptor heap for each lane, and a slot that is handed to a function.
// run: -T cs_6_6
// given h1: 10
// given h2: 20
// expect h0: 10 20
uint first(StructuredBuffer<uint> values) { return values[0]; }

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    RWByteAddressBuffer result = ResourceDescriptorHeap[0];
    result.Store(4 * lane, first(ResourceDescriptorHeap[NonUniformResourceIndex(lane + 1)]));
}

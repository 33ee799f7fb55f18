// A heap entry that a helper fetches is coherent where its variable is.
// run: -T cs_6_6
// check: %dx.types.ResourceProperties { i32 20491, i32 0 }
// check-not: %dx.types.ResourceProperties { i32 4107, i32 0 }
RWByteAddressBuffer fetch(uint slot) { return ResourceDescriptorHeap[slot]; }

[numthreads(1, 1, 1)]
void main() {
    globallycoherent RWByteAddressBuffer counters = fetch(3);
    counters.Store(0, 1);
}

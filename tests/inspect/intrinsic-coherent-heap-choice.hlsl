// Of two heap entries that one variable may hold, one is coherent, so the access is.
// run: -T cs_6_6
// check: globallycoherent RWByteAddressBuffer
uint flip;

[numthreads(1, 1, 1)]
void main() {
    globallycoherent RWByteAddressBuffer coherent = ResourceDescriptorHeap[1];
    RWByteAddressBuffer chosen = ResourceDescriptorHeap[2];
    if (flip)
        chosen = coherent;
    chosen.Store(0, 1);
}

// Attributes may have two brackets, and the last of two counts.
// run: -T cs_6_0 -WX
// check: ; NumThreads=(4,2,1)
// check: !"dx.controlflow.hints", i32 1}
// check-not: phi
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)] [[numthreads(4, 2, 1)]]
void main(uint index : SV_GroupIndex) {
    [[unroll]] for (uint i = 0; i < 40; i++)
        result[i] = index;
    [[branch]] if (index == 0)
        result[50] = 1;
}

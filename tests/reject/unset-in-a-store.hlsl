// run: -T cs_6_0
// needs lowering: only a value that reaches a store or an output counts
RWStructuredBuffer<uint> counts;

[numthreads(1, 1, 1)]
void main() {
    uint totals[2];
    totals[0] = counts[0];
    counts[1] = totals[0] + totals[1];
}

// Each component of a long vector is read after others were set.
// run: -T cs_6_9
// given t0: 2
// expect u0: 2 4 200 10100 4 9
// fires: forward-components
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    vector<uint, 100> sums = given[0];
    [unroll] for (uint i = 1; i < 100; i++) sums[i] += sums[i - 1];
    uint total = 0;
    [unroll] for (uint j = 0; j < 100; j++) total += sums[j];
    result[0] = sums[0];
    result[1] = sums[1];
    result[2] = sums[99];
    result[3] = total;

    // A copy keeps the old component.
    vector<uint, 100> copy = sums;
    sums[1] = 9;
    result[4] = copy[1];
    result[5] = sums[1];
}

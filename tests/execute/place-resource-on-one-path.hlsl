// A resource that is set on only one path, and an index past the end under a condition that is never true.
// run: -T cs_6_0
// given t0: 2
// given t1: 10
// given t2: 200
// expect u0: 2 410
StructuredBuffer<uint> counts : register(t0);
StructuredBuffer<uint> levels[2] : register(t1);
RWStructuredBuffer<uint> result : register(u0);

bool find(uint key, out StructuredBuffer<uint> found) {
    if (key > 5)
        return false;
    found = counts;
    return true;
}

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<uint> found;
    if (find(counts[0], found))
        result[0] = found[0];
    uint sum = 0;
    [unroll] for (uint i = 0; i < 2; i++) {
        sum += levels[i][0];
        if (i + 1 < counts[0])
            sum += levels[i + 1][0];
    }
    result[1] = sum;
}

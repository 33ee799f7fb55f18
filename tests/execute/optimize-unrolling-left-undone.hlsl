// As in DXC, an `[unroll]` with a long test stays a loop if its count is not known.
// run: -T cs_6_0
// given t0: 3
// expect u0: 3 2 4
StructuredBuffer<uint> counts : register(t0);
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < counts[0]; i++)
        result[0]++;
    uint count = counts[0];
    [unroll] for (uint j = 1; j < count && count > 1; j++)
        result[1]++;
    [unroll] while (true) {
        if (++result[2] > count)
            break;
    }
}

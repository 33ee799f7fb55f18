// An `[unroll]` loop may start anywhere, if it goes a fixed distance from there.
// run: -T cs_6_0
// check-not: llvm.loop
// given t0: 3 0xfffffffe
// expect u0: 3456 12345 753 345 0 4567 34
StructuredBuffer<uint> starts : register(t0);
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint first = starts[0], wraps = starts[1], trace[7] = (uint[7])0;
    [unroll] for (uint i = first; i < first + 4; ++i) trace[0] = 10 * trace[0] + i;
    [unroll] for (int i = (int)first - 2; i <= (int)first + 2; i++) trace[1] = 10 * trace[1] + i;
    [unroll] for (uint i = first + 4; i > first - 1; i -= 2) trace[2] = 10 * trace[2] + i;
    [unroll] for (uint i = first; i != first + 3; i++) trace[3] = 10 * trace[3] + i;
    [unroll] for (uint i = wraps; i < wraps + 4; i++) trace[4]++;
    [unroll] for (uint row = first; row < first + 2; row++)
        [unroll] for (uint i = 2 * row; i < 2 * (row + 1); i++) trace[5] = 10 * trace[5] + i - 2;
    uint at = first;
    [unroll] do trace[6] = 10 * trace[6] + at; while (++at < first + 2);
    [unroll] for (uint i = 0; i < 7; i++) result[i] = trace[i];
}

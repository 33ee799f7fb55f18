// An array with hundreds of accesses is hidden from InstCombine, and must hold the same values afterwards.
// run: -T cs_6_6
// given t0: 3 7 0 199 1
// expect u0: 51 9 1203 55 3
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint values[200];
    [unroll] for (uint i = 0; i < 200; i++) values[i] = given[0] * (2 * i + 3);
    result[0] = values[given[1]];
    result[1] = values[given[2]];
    result[2] = values[given[3]];

    values[given[1]] = 55;
    uint chosen;
    [branch] if (given[4]) chosen = values[7]; else chosen = values[8];
    result[3] = chosen;

    float pairs[100][2];
    [unroll] for (uint j = 0; j < 100; j++) {
        pairs[j][0] = given[0] * j;
        pairs[j][1] = given[1] * j;
    }
    pairs[5] = pairs[given[4]];
    result[4] = pairs[5][given[2]];
}

// A load is merged with an earlier access only where no write can lie between them.
// run: -T cs_6_0
// given t0: 1 0 3 1
// given u1: 10 20
// expect u0: 10 11 11 20 23 5 9 9 7 8 12
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);
RWStructuredBuffer<uint> state : register(u1);
groupshared uint cells[4];

[numthreads(1, 1, 1)]
void main() {
    uint yes = given[0], no = given[1], three = given[2], one = given[3];
    result[0] = state[0];
    [branch] if (yes) state[0] = 11;
    result[1] = state[0];
    [branch] if (no) state[0] = 12;
    result[2] = state[0];

    uint before = state[1];
    [loop] for (uint i = 0; i < three; ++i) state[1] += 1;
    result[3] = before;
    result[4] = state[1];

    uint local[4] = {4, 5, 6, 7};
    result[5] = local[one];
    local[1] = 9;
    result[6] = local[one];
    [branch] if (no) local[1] = 2;
    result[7] = local[1];
    local[one] = 7;
    result[8] = local[1];

    cells[one] = 5;
    [loop] for (uint j = 0; j < three; ++j) cells[1] += 1;
    result[9] = cells[one];
    InterlockedAdd(cells[1], 4);
    result[10] = cells[one];
}

// With this many elements and branches, the array moves to registers without SROA.
// run: -T cs_6_6
// given t0: 5 3
// expect u0: 200 8 10 196 4 1908658389
// fires: promote-elements
// check-not: alloca
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint a[1024] = (uint[1024])0;
    [unroll] for (uint i = 0; i < 200; i++) {
        if ((i * 7 + given[0]) % 3 == 0) a[i] = a[i % 2 ? i + 1 : i / 2] + i;
    }
    [loop] for (uint round = 0; round < given[1]; round++) {
        [unroll] for (uint j = 0; j < 4; j++) {
            if ((round + j) & 1) a[j] += a[199 - j] + 1;
            else a[900 + j] += a[j] + 2;
        }
        if (round == 1) continue;
        a[4] += round + 1;
    }
    switch (given[1]) {
    case 2:
    case 3: a[5] += 10;
    case 4: a[6] += a[5]; break;
    case 5: a[6] = 0;
    }

    uint hash = 0;
    [unroll] for (uint k = 0; k < 1024; k++) hash = hash * 3 + a[k];
    result[0] = a[0];
    result[1] = a[4];
    result[2] = a[6];
    result[3] = a[196];
    result[4] = a[901];
    result[5] = hash;
}

// A local that is only given constants becomes a table, unless two of them go to one element.
// run: -T cs_6_0
// check: alloca [2 x i32]
// check-not: alloca [3 x i32]
// check-not: icmp ult
// given t0: 2 1
// expect u0: 30 20 6 2
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

uint once(uint count) {
    uint sum = 0;
    for (uint i = 0; i < count; ++i) sum += given[i];
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    uint fixed[3], changed[2];
    fixed[0] = 10;
    fixed[1] = 20;
    fixed[2] = 30;
    result[0] = fixed[given[0]];
    result[1] = fixed[given[1]];

    changed[0] = 4;
    changed[1] = 5;
    [branch] if (given[0] == 2) changed[1] = 6;
    result[2] = changed[given[1]];
    result[3] = once(1);
}

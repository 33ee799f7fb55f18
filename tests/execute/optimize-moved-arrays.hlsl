// An array that a function returns is not copied. One that is still used after its copy, or again in a loop, is.
// run: -T cs_6_0
// check-not: [50 x i32]* ..., i32 0, i32 49
// given t0: 3 1 0
// expect u0: 11 21 99 5 13
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

template<uint N> struct List { uint items[N]; };

template<uint N> List<N> counted(uint count, uint first) {
    List<N> list;
    if (count == 0) return list;
    for (uint i = 0; i < count; i++) list.items[i] = first + i;
    return list;
}

[numthreads(1, 1, 1)]
void main() {
    uint one = given[1];
    List<50> returned = counted<50>(given[0], 10);
    result[0] = returned.items[one];

    List<20> original = counted<20>(given[0], 20);
    List<20> copy = original;
    copy.items[one] = 99;
    result[1] = original.items[one];
    result[2] = copy.items[one];

    List<21> current = counted<21>(given[0], 4);
    List<21> previous;
    uint seen = 0;
    for (uint round = 0; round < given[0]; round++) {
        current.items[one] += round;
        if (round == 0) previous = current;
        seen = previous.items[one];
    }
    result[3] = seen;
    result[4] = current.items[one] + seen;
}

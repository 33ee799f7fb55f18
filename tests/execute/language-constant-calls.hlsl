// run: -T cs_6_0
// expect u0: 12 0x3f800000 5, 1 2 7 7
RWStructuredBuffer<uint> result : register(u0);

static const int small = -3;
static const uint large = 0x80000000u;
static const uint length = min(large, 3u);

template <uint Value> uint identity() { return Value; }

[numthreads(max(small, 1), 1, 1)]
void main() {
    uint values[length];
    result[0] = sizeof(values);
    result[1] = identity<asuint(1.0f)>();
    result[2] = identity<max(small, 5)>();

    // A cast to a shorter array assigns to the start.
    uint2 whole[2] = {7, 7, 7, 7};
    uint start[2] = {1, 2};
    (uint[2])whole = start;
    for (uint i = 0; i < 4; i++)
        result[3 + i] = whole[i / 2][i % 2];
}

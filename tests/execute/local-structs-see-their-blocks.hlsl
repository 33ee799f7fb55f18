// A struct in a function sees the names as they are where it stands, even if its methods are checked later.
// run: -T cs_6_0
// expect u0: 1 2 3 2 4 1
RWStructuredBuffer<uint> result : register(u0);

static const uint n = 1;

template <typename T> void fill() {
    struct First { T get() { return n; } } first;
    result[0] = first.get();
    const uint n = 2;
    struct Second { T get() { return n; } } second;
    result[1] = second.get();
    {
        const uint n = 3;
        struct Inner { T get() { return n; } } inner;
        result[2] = inner.get();
    }
    struct After { T get() { return n; } } after;
    result[3] = after.get();
    {
        const uint n = 4;
        struct Sibling { T get() { return n; } } sibling;
        result[4] = sibling.get();
    }
}

[numthreads(1, 1, 1)]
void main() {
    fill<uint>();
    struct Elsewhere { uint get() { return n; } } elsewhere;
    result[5] = elsewhere.get();
}

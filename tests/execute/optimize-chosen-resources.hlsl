// A loop is unrolled if branches on its counter choose a resource.
// run: -T cs_6_0
// given t0: 3
// given t1: 40
// expect u0: 3 40 40
StructuredBuffer<uint> first : register(t0), second : register(t1);
RWStructuredBuffer<uint> result : register(u0);

StructuredBuffer<uint> chosen(uint k) {
    switch (k) {
    case 0: return first;
    default: return second;
    }
}

[numthreads(1, 1, 1)]
void main() {
    for (uint k = 0; k < 3; ++k) result[k] = chosen(k)[0];
}

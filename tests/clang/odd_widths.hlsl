// Clang's optimiser computes the sum in an i33, and may divide the small numbers in a narrow type.
// Clang takes -triple dxil-pc-shadermodel6.0-compute
// run:
// fires: legalize-integers
// check-not: 64-Bit integer
// check-not: precision
// given t0: 10 1000
// expect u0: 45 3 499500 13
StructuredBuffer<unsigned int> source : register(t0);
RWStructuredBuffer<unsigned int> result : register(u0);

[numthreads(2, 1, 1)]
void main(unsigned int lane : SV_GroupIndex) {
    unsigned int count = source[lane];
    unsigned int sum = 0;
    for (unsigned int i = 0; i < count; i++) sum += i;
    result[2 * lane] = sum;
    result[2 * lane + 1] = (count & 0x7f) / ((count >> 2 & 7) + 1 + 5 * lane);
}

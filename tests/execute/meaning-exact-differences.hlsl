// A difference from a nearby constant is exact, and must not be lost by multiplying it out.
// run: -T cs_6_0
// check: fsub fast float 1.000000e+00,
// given t0: f32 0x3f7fffff 100001
// expect u0: f32 1.0000119 0.33333334
// tolerance: 1e-6
StructuredBuffer<float> source : register(t0);
RWStructuredBuffer<float> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    result[0] = (1 - source[0]) * 199 + 1;
    result[1] = (source[1] - 100000) / 3;
}

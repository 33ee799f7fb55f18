// Floats are computed in the source's order. Each result would be lost by regrouping or factoring.
// run: -T cs_6_0
// check: fsub fast float 1.000000e+00,
// given t0: f32 0x3f7fffff 1e30 1e30 1e20
// given t0: f32 3e7 3e7 0.5
// given t0: f32 1 4e8 3
// expect u0: f32 1.0000119 1e20 -0.5 3
// tolerance: 1e-6
StructuredBuffer<float> source : register(t0);
RWStructuredBuffer<float> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    result[0] = (1 - source[0]) * 199 + 1;
    result[1] = source[1] / source[2] * source[3];
    result[2] = source[4] - source[5] - source[6];
    float weight = source[7];
    result[3] = (1 - weight) * source[8] + weight * source[9];
}

// `Load` reads a bare matrix row by row, and a subscript by its orientation. Bitwise operators make bools `int`s.
// run: -T cs_6_0
// given t0: f32 1 2 3 4 5 6
// expect u0: f32 2 3 7
StructuredBuffer<float2x3> matrices : register(t0);
RWStructuredBuffer<float> result : register(u0);

float kind_of(bool value) { return 6; }
float kind_of(int value) { return 7; }

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
    result[0] = matrices.Load(0)._12;
    result[1] = matrices[0]._12;
    result[2] = kind_of((i > 0) | (i > 1));
}

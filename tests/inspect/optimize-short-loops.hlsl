// A short loop is unrolled where that frees an array, unless it says [loop]. [branch] stays a branch.
// run: -T cs_6_0
// check: alloca [5 x float]
// check-not: alloca [3 x float]
// check: llvm.loop.unroll.disable
// check: "dx.controlflow.hints", i32 1
// check: select i1
RWStructuredBuffer<float> data;

[numthreads(8, 1, 1)]
void main(uint t : SV_GroupIndex) {
    float freed[3], kept[5];
    for (uint i = 0; i < 3; ++i) freed[i] = data[t + i];
    [loop] for (uint j = 0; j < 5; ++j) kept[j] = data[2 * t + j];
    float x = freed[0] * freed[2] + kept[1] * kept[4];
    [branch] if (t > 2) x += 1;
    [flatten] if (t > 5) x = sin(x) * cos(x) + tan(x);
    data[t] = x;
}

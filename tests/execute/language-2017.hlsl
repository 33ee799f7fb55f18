// The first version with enums.
// run: -T cs_6_0 -HV 2017
// expect u0: 5 6
RWStructuredBuffer<uint> result : register(u0);

enum Side { Left = 5, Right };

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { result[i] = i == 0 ? Left : Right; }

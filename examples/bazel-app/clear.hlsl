RWStructuredBuffer<float> values;

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID) { values[i] = 0; }

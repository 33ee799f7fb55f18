// Intrinsics on vectors of more than four components.
// run: -T cs_6_9
// given t0: f32 1 -2 3 -4 5 -6 7 0
// expect u0: f32 140 1 0 6
StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float4> result : register(u0);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    vector<float, 7> values = {source[0], source[1].xyz};
    result[0] = float4(dot(values, values), any(values < -5), all(values < 7), abs(values)[zero + 5]);
}

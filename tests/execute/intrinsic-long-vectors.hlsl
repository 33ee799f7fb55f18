// Vectors of more than four components, in buffers and intrinsics.
// run: -T cs_6_9
// given t0: f32 1 -2 3 -4 5 -6 7
// expect u0: f32 1 2 3 4 5 6 7, 140 1 0
ByteAddressBuffer source : register(t0);
RWByteAddressBuffer result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    vector<float, 7> values = source.Load<vector<float, 7> >(0);
    result.Store(0, abs(values));
    result.Store(28, float3(dot(values, values), any(values < -5), all(values < 7)));
}

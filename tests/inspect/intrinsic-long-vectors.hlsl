// A long vector whose components are computed alike stays a vector, through loops too.
// run: -T cs_6_9
// check: @dx.op.rawBufferVectorLoad.v7f32(i32 303, ...i32 0, i32 undef, i32 4)
// check: phi <7 x float>
// check: @dx.op.unary.v7f32(i32 6,
// check: fptosi <7 x float>
// check: @dx.op.rawBufferVectorStore.v7i32(i32 304, ...i32 32, i32 undef,
// check-not: extractelement
ByteAddressBuffer source;
RWByteAddressBuffer result;
uint rounds;
float step;

[numthreads(1, 1, 1)]
void main() {
    vector<float, 7> values = source.Load<vector<float, 7> >(0);
    for (uint i = 0; i < rounds; i++) values = select(values < 0, abs(values), values - step);
    result.Store(32, (vector<int, 7>)values);
}

// From shader model 6.9, a short vector that comes whole from a buffer is computed and stored whole.
// run: -T cs_6_9
// check: @dx.op.rawBufferVectorLoad.v4f32(
// check: @dx.op.unary.v4f32(i32 6,
// check: @dx.op.rawBufferVectorStore.v4f32(
// check: @dx.op.rawBufferVectorStore.v2i32(
// check: @dx.op.rawBufferLoad.f32(i32 139, ...i32 2, i32 0, i8 3, i32 4)
// given t0: f32 1 -2 3 -4, 5 -6 7 0, 8 9 10 11
// given t1: i32 -3 70000
// expect u0: f32 7 10 13 8, 0 7 -6 5, 3 1 -2 9
// expect u1: i32 -3 4464
StructuredBuffer<float4> source : register(t0);
ByteAddressBuffer words : register(t1);
RWStructuredBuffer<float4> result : register(u0);
RWByteAddressBuffer narrowed : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float4 a = source[0], b = source[1], c = source[2];
    result[0] = 2 * abs(a) + select(b < 0, -b, b);
    result[1].wzyx = b;
    result[2] = float4(a.zxy, c.y);
    narrowed.Store(0, words.Load<min16int2>(0));
}

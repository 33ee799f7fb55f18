// The primitive's number is in the input signature, but an operation of its own reads it.
// run: -T gs_6_0
// check: !"SV_PrimitiveID"
// check: @dx.op.primitiveID.i32(i32 108)
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)]
void main(point Vertex input[1], uint primitive : SV_PrimitiveID, inout PointStream<Vertex> stream) {
    if (primitive == 0) stream.Append(input[0]);
}

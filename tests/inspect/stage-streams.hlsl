// Each stream has its own elements, and a helper writes to the one it is given.
// run: -T gs_6_0
// check: @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.000000e+00)
// check: @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float 2.000000e+00)
// check: @dx.op.emitStream(i32 97, i8 0)
// check: @dx.op.emitStream(i32 97, i8 1)
// check: @dx.op.cutStream(i32 98, i8 1)
// check-not: @dx.op.cutStream(i32 98, i8 0)

struct Vertex { float value : VALUE; };

void append(inout PointStream<Vertex> stream, float value) { stream.Append((Vertex)value); }

[maxvertexcount(2)]
void main(point Vertex input[1], inout PointStream<Vertex> first, inout PointStream<Vertex> second) {
    append(first, 1);
    append(second, 2);
    second.RestartStrip();
}

// A geometry shader reads its vertices by a run-time index, and appends through a helper inside a loop.
// run: -T vs_6_0 -E vertex
// run: -T gs_6_0 -E geometry
// run: -T ps_6_0 -E pixel
// draw: 2 lines
// given target float4 2x1:
// expect target: f32 10 11 0 0, 11 10 1 0

struct Corner { uint value : VALUE; };
struct Pixel { float4 position : SV_Position; nointerpolation float3 color : COLOR; };

Corner vertex(uint id : SV_VertexID) {
    Corner corner = { 10 + id };
    return corner;
}

void append(inout TriangleStream<Pixel> stream, float2 position, float3 color) {
    Pixel pixel = { position, 0, 1, color };
    stream.Append(pixel);
}

// Each instance covers one pixel.
[instance(2)]
[maxvertexcount(4)]
void geometry(line Corner ends[2], uint instance : SV_GSInstanceID, inout TriangleStream<Pixel> stream) {
    [loop]
    for (uint i = 0; i < 4; i++)
        append(stream, float2(instance + i / 2 - 1.0, i % 2 * 2.0 - 1), float3(ends[instance].value, ends[1 - instance].value, instance));
    stream.RestartStrip();
}

float4 pixel(Pixel input) : SV_Target { return float4(input.color, 0); }

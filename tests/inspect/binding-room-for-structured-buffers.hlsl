// As in DXC, a structured buffer in a constant buffer takes the room of one element. Only outside a struct does it
// start a row.
// run: -T ps_6_0
// check: float after_texture; ; Offset: 4
// check: float after_buffer; ; Offset: 28
// check: float after_field; ; Offset: 44
// check: float last; ; Offset: 48
struct Inner { float first; StructuredBuffer<float2> pairs; float after_field; };
cbuffer Frame {
    float start;
    Texture2D picture;
    float after_texture;
    RWStructuredBuffer<float3> points;
    float after_buffer;
    Inner inner;
    float last;
};

float main() : SV_Target { return after_buffer + inner.pairs[0].x + points[0].x; }

// An input is evaluated away from the pixel's centre, also after it has passed through a local and a call.
// run: -T vs_6_0 -E vertex
// run: -T ps_6_0 -E pixel
// draw: 3 triangles
// expect target: f32 0.5 0 0 -1
// tolerance: 1e-3

float4 vertex(uint id : SV_VertexID, out float2 place : PLACE) : SV_Position {
    place = float2(id == 2 ? 3 : -1, id == 1 ? 3 : -1);
    return float4(place, 0, 1);
}

float at_left_edge(float value) { return EvaluateAttributeSnapped(value, int2(-8, 0)); }

float4 pixel(float4 position : SV_Position, float2 place : PLACE) : SV_Target {
    float2 copy = place;
    return float4(EvaluateAttributeSnapped(place, int2(4, 0)), EvaluateAttributeCentroid(place.x), at_left_edge(copy.x));
}

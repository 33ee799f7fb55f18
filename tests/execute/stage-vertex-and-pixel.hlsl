// Every shape of varying arrives as it was written: arrays, both kinds of matrix, nested structs and bools.
// run: -T vs_6_0 -E vertex
// run: -T ps_6_0 -E pixel
// draw: 3 triangles
// given in.POSITION0 float2: f32 -1 -1, -1 3, 3 -1
// given in.WEIGHT1 int: 7 8 9
// given t0: 1
// expect u0: f32 0.5 0.5, 7 0, 12 3 4, 8 6 16, 22 30, 1 1
// tolerance: 1e-5

StructuredBuffer<uint> indices : register(t0);
RWStructuredBuffer<float> results : register(u0);

struct Pair { float first; float second; };

struct Varyings {
    float4 position : SV_Position;
    nointerpolation int weight : WEIGHT;
    row_major float2x3 rows : ROWS;
    column_major float3x2 columns : COLUMNS;
    Pair pairs[2] : PAIRS;
    bool flag : FLAG;
};

Varyings vertex(float2 position : POSITION, int weight : WEIGHT1, uint id : SV_VertexID, out uint first : FIRST) {
    Varyings output = { position, 0, 1, weight, 1, 2, 3, 4, 12, 6, 5, 6, 7, 8, 16, 10, 20, 21, 22, 23, true };
    output.pairs[1].second = 30;
    first = id;
    return output;
}

float4 pixel(Varyings input, uint first : FIRST, bool front : SV_IsFrontFace) : SV_Target {
    uint one = indices[0];
    float values[] = {
        input.position.xy,
        input.weight, first,
        input.rows[one][one], input.rows._m02, input.rows[1][0],
        input.columns[one][one], input.columns._m01, input.columns[one + 1][0],
        input.pairs[one].first, input.pairs[1].second,
        input.flag, front,
    };
    for (uint i = 0; i < 14; i++)
        results[i] = values[i];
    return 0;
}

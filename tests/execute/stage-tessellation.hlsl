// The patch constant function sees both patches, and the domain shader sees its results and the control points.
// run: -T vs_6_0 -E vertex
// run: -T hs_6_0 -E hull
// run: -T ds_6_0 -E domain
// run: -T ps_6_0 -E pixel
// draw: 2 patches 2
// expect target: f32 3 42 22 1

struct Input { float value : VALUE; };
struct Point { float scaled : SCALED; };
struct Pixel { float4 position : SV_Position; nointerpolation float4 color : COLOR; };

struct Constants {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float2 sums : SUMS;
};

Input vertex(uint id : SV_VertexID) {
    Input input = { id + 1 };
    return input;
}

float sum(OutputPatch<Point, 3> points) { return points[0].scaled + points[1].scaled + points[2].scaled; }

Constants constants(InputPatch<Input, 2> inputs, OutputPatch<Point, 3> points, uint patch : SV_PrimitiveID) {
    Constants result = { 1, 1, 1, 1, 1, 1, inputs[0].value + inputs[1].value + patch, sum(points) - 1 };
    return result;
}

[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Point hull(InputPatch<Input, 2> inputs, uint id : SV_OutputControlPointID) {
    Point result = { 10 * inputs[id % 2].value + id };
    return result;
}

[domain("quad")]
Pixel domain(Constants patch, float2 location : SV_DomainLocation, const OutputPatch<Point, 3> points) {
    Pixel result = { location * 2 - 1, 0, 1, patch.sums, points[1].scaled + 1, patch.edges[3] };
    return result;
}

float4 pixel(Pixel input) : SV_Target { return input.color; }

// Factors are clamped and rounded up to powers of two, and the inside one is the scaled average of the edges.
// run: -T hs_6_0
// check: storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.000000e+00)
// check: storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0, float 4.000000e+00)
// check: storePatchConstant.f32(i32 106, i32 0, i32 2, i8 0, float 6.400000e+01)
// check: storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.600000e+01)
struct Factors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

Factors factors() {
    float3 edges;
    float inside, unrounded;
    ProcessTriTessFactorsAvg(float3(-1, 4, 100), 0.25, edges, inside, unrounded);
    Factors result = {edges, inside};
    return result;
}

[domain("tri")]
[partitioning("pow2")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
float4 main(uint id : SV_OutputControlPointID) : POSITION { return id; }

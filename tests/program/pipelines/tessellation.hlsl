// A domain shader must take exactly what the hull shader gives.
struct Point { float4 position : POSITION; float3 normal : NORMAL; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Point vs() { return (Point)0; }
Factors factors() { return (Factors)1; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point hs(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }

struct Quad { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };
struct Less { float4 position : POSITION; };
struct Narrow { float4 position : POSITION; float2 normal : NORMAL; };
[domain("quad")] float4 quad(Quad f, const OutputPatch<Point, 3> p) : SV_Position { return 0; }
[domain("tri")] float4 four(Factors f, const OutputPatch<Point, 4> p) : SV_Position { return 0; }
[domain("tri")] float4 less(Factors f, const OutputPatch<Less, 3> p) : SV_Position { return 0; }
[domain("tri")] float4 narrow(Factors f, const OutputPatch<Narrow, 3> p) : SV_Position { return 0; }
[domain("tri")] float4 more(Factors f, float bulge : BULGE, const OutputPatch<Point, 3> p) : SV_Position { return 0; }

//> [[shader]]
//> source = "a.hlsl"
//> entries = { vs = "vs_6_0", hs = "hs_6_0", quad = "ds_6_0", four = "ds_6_0", less = "ds_6_0", narrow = "ds_6_0", more = "ds_6_0" }
//> [[pipeline]]
//> shaders = ["a_vs", "a_hs", "a_quad"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_hs", "a_four"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_hs", "a_less"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_hs", "a_narrow"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_hs", "a_more"]

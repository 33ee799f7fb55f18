// What Direct3D accepts draws no message.
struct Point { float4 position : POSITION; float3 normal : NORMAL; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Point vs() { return (Point)0; }
Factors factors() { return (Factors)1; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point hs(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }

struct Payload { float2 offset; };
struct Vertex { float4 position : SV_Position; float2 uv : UV; };
struct Primitive { uint material : MATERIAL; };
[numthreads(1, 1, 1)] [outputtopology("triangle")]
void ms(in payload Payload p, out vertices Vertex v[3], out primitives Primitive f[1], out indices uint3 i[1]) {
    SetMeshOutputCounts(3, 1);
    Vertex vertex = {0, 0, 0, 1, p.offset};
    v[0] = vertex;
    f[0].material = 1;
    i[0] = 0;
}

[domain("tri")] Vertex ds(Factors f, const OutputPatch<Point, 3> p) { return (Vertex)0; }
[maxvertexcount(1)] void gs(triangle Vertex v[3], uint id : SV_PrimitiveID, inout PointStream<Point> other,
                            inout PointStream<Vertex> drawn) { drawn.Append(v[0]); }
[numthreads(1, 1, 1)] void as() { Payload p = (Payload)0; DispatchMesh(1, 1, 1, p); }
float4 reordered(uint material : MATERIAL, float2 uv : uv0, bool front : SV_IsFrontFace) : SV_Target { return 0; }
float4 prefix(float4 p : SV_Position, centroid float u : UV, uint s : SV_SampleIndex) : SV_Target { return 0; }

#define APART "CBV(b0, visibility = SHADER_VISIBILITY_VERTEX), CBV(b0, visibility = SHADER_VISIBILITY_PIXEL)"
cbuffer Object : register(b0) { float4 offset; };
cbuffer Material : register(b0) { float4 tint; };
float4 moved() : SV_Position { return offset; }
float4 tinted(float4 p : SV_Position, uint id : SV_PrimitiveID) : SV_Target { return tint; }

#if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX
cbuffer Camera : register(b1) { float time; };
Texture2D<float> heights[] : register(t0);
#else
cbuffer Frame : register(b1) { float time; float exposure; };
Texture2D<float4> heights[] : register(t0);
#endif
struct Rows { float4 position : SV_Position; float4x4 turn : TURN; bool odd : ODD; };
Rows rows() { return (Rows)(time + heights[0][uint2(0, 0)].x); }
float4 each(float4 p : SV_Position, float4 a : TURN0, float4 b[3] : TURN1, uint odd : ODD) : SV_Target {
    return time + heights[0][uint2(0, 0)].x;
}

struct Packed { uint low : 8; uint high : 24; };
ConstantBuffer<Packed> packed : register(b3);
cbuffer VSConstants : register(b2) { float4 lift; };
cbuffer PSConstants : register(b2) { float4 glow; };
Texture2D<float4> waves : register(t0, space3);
Texture2D<float4> oceanWaves : register(t0, space3);
float4 lifted() : SV_Position { return lift + packed.low + waves[uint2(0, 0)]; }
float4 glowing() : SV_Target { return glow + packed.high + oceanWaves[uint2(0, 0)]; }

//> [[shader]]
//> source = "a.hlsl"
//> entries = { vs = "vs_6_0", hs = "hs_6_0", ds = "ds_6_0", gs = "gs_6_0", as = "as_6_5", ms = "ms_6_5", reordered = "ps_6_0", prefix = "ps_6_0", moved = "vs_6_0", tinted = "ps_6_0", APART = "rootsig_1_1", rows = "vs_6_0", each = "ps_6_0", lifted = "vs_6_0", glowing = "ps_6_0" }
//> [[pipeline]]
//> shaders = ["a_vs", "a_hs", "a_ds", "a_prefix"]
//> [[pipeline]]
//> shaders = ["a_prefix", "a_gs", "a_ds", "a_hs", "a_vs"]
//> [[pipeline]]
//> shaders = ["a_as", "a_ms", "a_reordered"]
//> [[pipeline]]
//> shaders = ["a_moved", "a_tinted"]
//> root_signature = "a_APART"
//> [[pipeline]]
//> shaders = ["a_rows", "a_each"]
//> [[pipeline]]
//> shaders = ["a_vs"]
//> [[pipeline]]
//> shaders = ["a_lifted", "a_glowing"]

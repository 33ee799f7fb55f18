// A mesh shader is linked by semantics, and makes no primitive IDs by itself.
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

struct Large { float4 offset; };
[numthreads(1, 1, 1)] void as() { Large large = (Large)0; DispatchMesh(1, 1, 1, large); }
float4 identified(uint id : SV_PrimitiveID) : SV_Target { return id; }
float4 narrow(float u : UV) : SV_Target { return u; }

//> [[shader]]
//> source = "a.hlsl"
//> entries = { as = "as_6_5", ms = "ms_6_5", identified = "ps_6_0", narrow = "ps_6_0" }
//> [[pipeline]]
//> shaders = ["a_as", "a_ms"]
//> [[pipeline]]
//> shaders = ["a_ms", "a_identified"]
//> [[pipeline]]
//> shaders = ["a_ms", "a_narrow"]

// run: -T lib_6_8 --message-format=short
// needs lowering: a condition may fold away, and a parameter stands for its argument
struct Vertex { float4 position : SV_Position; };
SamplerState state;
RWTexture2D<uint2> pairs;

float4 legacy(bool is_used) { if (is_used) return tex2D(state, 0); return 0; }
export float4 in_a_branch() { return legacy(true); }

uint count(uint n) { return n ? count(n - 1) + 1 : 0; }
export uint recurses(uint n) { return count(n); }

void bump(inout uint target) { InterlockedAdd(target, 1); }
export void on_a_local() { uint local = 0; bump(local); }
void bump_first(inout uint2 target) { InterlockedAdd(target.x, 1); }
export void on_a_channel() { bump_first(pairs[uint2(0, 0)]); }

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void reads_output(uint i : SV_GroupIndex, out vertices Vertex corners[2]) {
    if (i) corners[0].position = corners[1].position;
}

float at_vertex(float x, uint vertex) { return GetAttributeAtVertex(x, vertex); }
[shader("pixel")] float fourth_vertex(nointerpolation float x : X) : SV_Target { return at_vertex(x, 3); }

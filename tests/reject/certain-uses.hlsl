// run: -T lib_6_8 --message-format=short
// What an export is certain to reach is refused without being compiled.
struct Vertex { float4 position : SV_Position; };
struct Flags { uint low : 4; };
struct Plain { float value; };
struct [raypayload] Bare { float value; };
SamplerState state;
RaytracingAccelerationStructure scene;
groupshared Flags flags;
static uint counter;
static Texture2D<float> chosen;

float4 inner() { return tex2D(state, 0); }
float4 outer() { return inner(); }
export float4 through_calls() { return outer(); }
export float4 after_a_branch(bool b) { if (b) ++counter; return tex1D(state, 0); }
export void in_a_condition() { if (tex3D(state, 0).x) ++counter; }

uint pong(uint n);
uint ping(uint n) { return pong(n); }
uint pong(uint n) { return ping(n); }
export uint recurses() { return ping(1); }

float external(Texture2D<float> image);
export float passes_out() { return external(chosen); }

export void on_a_static() { InterlockedAdd(counter, 1); }
export void on_a_bit_field() { InterlockedAdd(flags.low, 1); }

[noinline] float outlined(float x) { return EvaluateAttributeCentroid(x); }
[shader("pixel")] float not_inlined(float x : X) : SV_Target { return outlined(x); }
[shader("vertex")] uint no_node() : A { return GetRemainingRecursionLevels(); }
[shader("vertex")] void no_stream() { PointStream<Vertex> stream; stream.RestartStrip(); }
[shader("vertex")] float4 no_patch() : A { InputPatch<Vertex, 1> patch; return patch[0].position; }

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void reads_indices(out indices uint2 lines[1]) { lines[0] += 1; }

[shader("miss")] void unqualified(inout Bare payload) {}
[shader("raygeneration")] void unmarked() { Plain plain; TraceRay(scene, 0, 0, 0, 0, 0, (RayDesc)0, plain); }

RWBuffer<uint> words;
export void on_a_cast() { InterlockedOr((int)words[0], 1); }
export void forces_micromaps() { RayQuery<0> query; query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 0, (RayDesc)0); }
[shader("pixel")] float fourth_vertex(nointerpolation float x : X) : SV_Target { return GetAttributeAtVertex(x, 3); }

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void half_a_line(out indices uint2 lines[1]) { lines[0].x = 1; }

struct Counter { uint value; void advance() { ++value; } };
struct Clock { Counter ticks; void tick() { ticks.advance(); } };
StructuredBuffer<Clock> clocks;
export void writes_a_buffer() { clocks[0].tick(); }

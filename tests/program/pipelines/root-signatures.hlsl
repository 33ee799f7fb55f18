// Root signatures that do not serve the stages.
#define SHARED "CBV(b0), DescriptorTable(SRV(t0), visibility = SHADER_VISIBILITY_VERTEX)"
#define LOCAL "RootFlags(LOCAL_ROOT_SIGNATURE)"
cbuffer Object : register(b0) { float4 offset; };
cbuffer Material : register(b0) { float4 tint; };
Texture2D<float4> albedo : register(t0);

float4 vs(float4 position : POSITION) : SV_Position { return position + offset; }
float4 ps() : SV_Target { return tint + albedo[uint2(0, 0)]; }
#if __SHADER_TARGET_MINOR >= 6
[numthreads(1, 1, 1)] void cs() { RWBuffer<uint> result = ResourceDescriptorHeap[0]; result[0] = 1; }
#endif

[RootSignature("")] float4 first() : SV_Position { return 0; }
[RootSignature("CBV(b1)")] float4 second() : SV_Target { return 0; }
float4 tinted() : SV_Target { return tint; }

//> [[shader]]
//> source = "a.hlsl"
//> entries = { vs = "vs_6_0", ps = "ps_6_0", cs = "cs_6_6", first = "vs_6_0", second = "ps_6_0", tinted = "ps_6_0", SHARED = "rootsig_1_1", LOCAL = "rootsig_1_1" }
//> [[pipeline]]
//> shaders = ["a_vs", "a_ps"]
//> root_signature = "a_SHARED"
//> [[pipeline]]
//> shaders = ["a_cs"]
//> root_signature = "a_SHARED"
//> [[pipeline]]
//> shaders = ["a_cs"]
//> root_signature = "a_LOCAL"
//> [[pipeline]]
//> shaders = ["a_first", "a_second"]
//> [[pipeline]]
//> shaders = ["a_first", "a_tinted"]
//> [[pipeline]]
//> shaders = ["a_cs"]
//> root_signature = "a_vs"

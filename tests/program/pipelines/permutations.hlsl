// Permutations are paired by the macros that they share. SKIN is the vertex shader's alone.
struct Out {
    float4 position : SV_Position;
#if SKIN
    float3 tangent : TANGENT;
#endif
#ifdef FOG
    float2 fog : FOG_AMOUNT;
#endif
};
Out vs() { return (Out)QUALITY; }
float4 ps(Out input) : SV_Target { return QUALITY + TONE; }

//> [[shader]]
//> source = "a.hlsl"
//> entries = { vs = "vs_6_0" }
//> switches = ["FOG", "SKIN"]
//> permutations = { QUALITY = [1, 2] }
//> [defaults]
//> entry = "ps"
//> profile = "ps_6_0"
//> defines = { TONE = 0 }
//> [[shader]]
//> name = "ps"
//> source = "a.hlsl"
//> switches = ["FOG"]
//> permutations = { QUALITY = [1, 2, 3], TONE = [0, 10] }
//> [[shader]]
//> name = "apart"
//> source = "a.hlsl"
//> permutations = { QUALITY = [4] }
//> [[pipeline]]
//> shaders = ["a_vs", "ps"]
//> [[pipeline]]
//> shaders = ["a_vs", "apart"]

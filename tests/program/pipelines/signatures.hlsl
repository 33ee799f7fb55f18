// Inputs that the vertex shader does not write, or writes elsewhere or with another type.
struct Out {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float2 detail : TEXCOORD1;
};
Out vs() { return (Out)0; }
float4 nowhere() : COLOR { return 0; }

float4 misspelt(float4 p : SV_Position, float2 uv : TEXCOORDS) : SV_Target { return 0; }
float4 extra(Out input, float4 color : COLOR) : SV_Target { return 0; }
float4 skipping(float2 uv : TEXCOORD0, float2 detail : TEXCOORD1) : SV_Target { return 0; }
float4 swapped(float4 p : SV_Position, float2 detail : TEXCOORD1, float2 uv : TEXCOORD0) : SV_Target { return 0; }
float4 integer(float4 p : SV_Position, uint2 uv : TEXCOORD0) : SV_Target { return 0; }
float4 wide(float4 p : SV_Position, float3 uv : TEXCOORD0) : SV_Target { return 0; }
float4 coarse(float4 p : SV_Position, min16float2 uv : TEXCOORD0) : SV_Target { return 0; }
float4 flat() : SV_Target { return 0; }

//> [[shader]]
//> source = "a.hlsl"
//> entries = { vs = "vs_6_0", nowhere = "vs_6_0", misspelt = "ps_6_0", extra = "ps_6_0", skipping = "ps_6_0", swapped = "ps_6_0", integer = "ps_6_0", wide = "ps_6_0", coarse = "ps_6_0", flat = "ps_6_0" }
//> [[pipeline]]
//> shaders = ["a_vs", "a_misspelt"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_extra"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_skipping"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_swapped"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_integer"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_wide"]
//> [[pipeline]]
//> shaders = ["a_vs", "a_coarse"]
//> [[pipeline]]
//> shaders = ["a_nowhere", "a_flat"]

// Different resources at one register, whether the source or the compiler chose it.
cbuffer Object { float4 offset; };
cbuffer Material { float4 tint; };
Texture2D<float4> heights;
Texture2D<float4> albedo;
Texture2D<float4> layers[4] : register(t0, space2);
Texture2D<uint4> mask : register(t2, space2);
#if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX
cbuffer Frame : register(b5) { float time; float scale; };
StructuredBuffer<float4> data : register(t0, space1);
#else
cbuffer Frame : register(b5) { float scale; float time; };
Buffer<float4> data : register(t0, space1);
#endif
float4 vs() : SV_Position { return offset + heights[uint2(0, 0)] + layers[1][uint2(0, 0)] + time + data[0]; }
float4 ps() : SV_Target { return tint + albedo[uint2(0, 0)] + mask[uint2(0, 0)] + time + data[0]; }

//> [[shader]]
//> source = "a.hlsl"
//> entries = { vs = "vs_6_0", ps = "ps_6_0" }
//> [[pipeline]]
//> shaders = ["a_vs", "a_ps"]

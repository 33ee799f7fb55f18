// A program may overload the texture functions of Direct3D 9. HLSL 2016 rounds constants as FXC does.
// run: -T cs_6_0 -HV 2016
// given t0 float 1x1: f32 2.5
// given s0:
// expect u0: f32 2.5 2 3
struct Sampled { Texture2D<float> image; SamplerState state; };
Texture2D<float> image : register(t0);
SamplerState state : register(s0);
RWStructuredBuffer<float3> result : register(u0);

float tex2Dlod(Sampled from, float4 at) { return from.image.SampleLevel(from.state, at.xy, at.w); }

[numthreads(1, 1, 1)]
void main() {
    Sampled both = {image, state};
    float texel = tex2Dlod(both, 0);
    result[0] = float3(texel, round(texel), round(2.5));
}

// A resource in a struct or a cbuffer is bound on its own, after those that are not.
// run: -T ps_6_0
// check: plain texture f32 2d T0 t0 1
// check: material.normal texture f32 2d T1 t5 1
// check: inside texture f32 2d T2 t1 1
// check: material.filter sampler NA NA S0 s2 1
// check: queue UAV struct r/w+cnt U0 u0 1
// check: plain_queue UAV struct r/w U1 u1 1

struct Material { Texture2D albedo; Texture2D normal; SamplerState filter; };
Material material : register(t4) : register(s2);
cbuffer Frame { Texture2D inside; };
Texture2D plain;
RWStructuredBuffer<float> queue, plain_queue;

float4 main(float2 uv : UV) : SV_Target {
    plain_queue[queue.IncrementCounter()] = 1;
    return material.normal.Sample(material.filter, uv) + inside[uv] + plain[uv];
}

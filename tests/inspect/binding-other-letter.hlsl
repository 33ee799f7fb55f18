// Only the number and the space of the last register count: not its letter, its profile or its subscript.
// run: -T ps_6_0
// check: picture texture f32 2d T0 t5,space2
// check: other texture f32 2d T1 t1 1
// check: nearest sampler NA NA S0 s3,space1
Texture2D picture : register(s5, space2);
Texture2D other : register(ps, t4) : register(vs, t1[2]);
SamplerState nearest : register(t3, space1);

float4 main(float2 at : AT) : SV_Target { return picture.Sample(nearest, at) + other[at]; }

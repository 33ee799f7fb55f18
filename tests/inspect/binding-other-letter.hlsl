// A sampler may name a `t` register and a texture an `s` register: the number and the space count.
// run: -T ps_6_0
// check: picture texture f32 2d T0 t5,space2
// check: nearest sampler NA NA S0 s3,space1
Texture2D picture : register(s5, space2);
SamplerState nearest : register(t3, space1);

float4 main(float2 at : AT) : SV_Target { return picture.Sample(nearest, at); }

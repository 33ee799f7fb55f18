// run: -T ps_6_0
// check: used texture f32 2d T0 t0 1
// run: -T ps_6_0 -flegacy-resource-reservation
// check: used texture f32 2d T0 t2 1

Texture2D unused[2] : register(t0);
Texture2D used;

float4 main(uint2 at : AT) : SV_Target { return used[at]; }

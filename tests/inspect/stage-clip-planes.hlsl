// Each of `[clipplanes]` becomes a clip distance.
// run: -T vs_6_0
// check: ; SV_ClipDistance 0 x 1 CLIPDST float
// check: ; SV_ClipDistance 1 y 1 CLIPDST float
// check: @dx.op.dot4.f32

struct Planes { float4 far; };
cbuffer Clipping { float4 near; Planes planes; };

[clipplanes(near, planes.far)]
float4 main(float4 position : POSITION) : SV_Position { return position * 2; }

// run: -T cs_6_0 -E text_for_threads --message-format=short
// run: -T ps_6_0 -E no_semantic --message-format=short
// run: -T ps_6_0 -E calls_nothing --message-format=short
// run: -T ps_6_0 -E absent --message-format=short
// run: -T vs_6_0 -E short_plane --message-format=short
// run: -T vs_6_0 -E plain -rootsig-define BROKEN --message-format=short
#define BROKEN "CBV(t0)"
float3 plane;
float undefined();

[numthreads("x", 1, 1)] void text_for_threads() {}
float no_semantic(float input) : SV_Target { return input; }
float calls_nothing() : SV_Target { return undefined(); }
[clipplanes(plane)] float4 short_plane() : SV_Position { return 0; }
void plain() {}

// In a buffer, resources in structs come first, by first use. The others follow, from the last to the first.
// run: -T ps_6_0
// check: pair.b texture f32 2d T0 t0 1
// check: pair.a texture f32 2d T1 t1 1
// check: ; last texture f32 2d T2 t2 1
// check: ; first texture f32 2d T3 t3 1

struct Pair { Texture2D a, b; };
namespace scene {
    cbuffer Frame { Texture2D first; Pair pair; Texture2D last; };
}

using namespace scene;

float4 main(uint2 at : AT) : SV_Target { return first[at] + last[at] + pair.b[at] + pair.a[at]; }

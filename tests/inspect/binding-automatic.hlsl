// Resources that are never used, or only in dead code, take no register. The others take the lowest gap that fits.
// run: -T ps_6_0
// check: $Globals cbuffer NA NA CB0 cb0 1
// check: Frame cbuffer NA NA CB1 cb1 1
// check: three texture f32 2d T0 t2 3
// check: pinned texture f32 2d T1 t1 1
// check: single texture f32 2d T2 t0 1
// check: elsewhere texture f32 2d T3 t0,space4 1
// check: all texture f32 2d T4 t5unbounded
// check-not: ; unused
// check-not: ; dead
// run: -T ps_6_0 -auto-binding-space 7
// check: $Globals cbuffer NA NA CB0 cb0 1
// check: three texture f32 2d T0 t0,space7 3
// check: elsewhere texture f32 2d T3 t0,space4 1

cbuffer Frame { uint index; };
float scale;
Texture2D unused : register(t0);
Texture2D dead;
Texture2D three[3];
Texture2D pinned : register(t1);
Texture2D single;
Texture2D elsewhere : register(space4);
Texture2D all[];

float4 main(uint2 at : AT) : SV_Target {
    float4 sum = three[1][at] + pinned[at] + single[at] + elsewhere[at] + all[index][at];
    if (scale > 0 && false)
        sum += dead[at];
    return sum * scale;
}

// run: -T lib_6_3

struct Bare { float value; };

[shader("vertex")] float4 no_semantic(Bare input) : SV_Position { return 0; }
[shader("vertex")] float4 wrong_stage(uint id : SV_GroupIndex) : SV_Position { return 0; }
[shader("vertex")] float3 wrong_type() : SV_Position { return 0; }
[shader("vertex")] void overlap(float2x2 m : A, float b : a1) {}
[shader("vertex")] void too_many(float4 a[30] : A, float4 b[3] : B) {}
[shader("vertex")] void too_wide(double a : A) {}
[shader("vertex")] void too_new(out uint rate : SV_ShadingRate) { rate = 0; }
[shader("pixel")] float4 unknown() : SV_Colour { return 0; }
[shader("pixel")] float4 ninth_target() : SV_Target8 { return 0; }
[shader("pixel")] void integer(linear int a : A) {}
[shader("pixel")] float bounded(float4 position : SV_Position) : SV_DepthLessEqual { return 0; }

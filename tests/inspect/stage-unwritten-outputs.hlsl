// An output that the shader never assigns is not stored.
// run: -T ps_6_0
// check: @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3,
// check-not: @dx.op.storeOutput.f32(i32 5, i32 1,
// check: @dx.op.storeOutput.f32(i32 5, i32 2, i32 0, i8 0,
// check-not: @dx.op.storeOutput.f32(i32 5, i32 3,

struct Targets {
    float4 color : SV_Target0;
    float2 velocity : SV_Target1;
    float mask : SV_Target2;
    void set_mask(float value) { mask = value; }
};

Targets main(float4 color : COLOR, out float unused : SV_Target3) {
    Targets targets;
    targets.color = color;
    targets.set_mask(color.a);
    return targets;
}

// Negative operands, zeros, infinities and NaN.
// run: -T cs_6_0
// tolerance: 1e-4
// given t0: f32 1 -1 0 -3, 0x7fc00000 0x7f800000 7.5 2
// expect u0: f32 0.7853982 2.3561945 -2.3561945 -0.7853982, 1.5707963 -1.5707963 3.1415927 0
// expect u0: f32 1.5 -1.5 1.5 -1.5, 9 -8 1 0
// expect u0: f32 1 0 0 0, 0 1 0 0, 0 0 1 1
// expect u0: f32 1 1 0 0
StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float4> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float4 a = source[0], b = source[1];
    result[0] = atan2(a.xxyy, a.xyyx);
    result[1] = atan2(a.xyzz, a.zzyx);
    result[2] = fmod(b.z * a.xyxy, b.w * a.xxyy);
    result[3] = float4(pow(a.w, 2), pow(-2.0f, 3.0f), isnan(pow(a.w, b.z)), pow(a.z, b.z));
    float4 kinds = float4(b.xy, a.xz);
    result[4] = isnan(kinds);
    result[5] = isinf(kinds);
    result[6] = isfinite(kinds);
    result[7] = float4(min(b.x, a.x), max(a.x, b.x), saturate(b.x), sign(a.z));
}

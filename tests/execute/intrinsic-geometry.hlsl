// Functions of whole vectors and matrices.
// run: -T cs_6_0
// tolerance: 1e-5
// given t0: f32 1 2 2 4, 0 1 0 3, 0.6 -0.8 0 0.5
// expect u0: f32 14 3 2.4494897 5, 0.3333333 0.6666667 0.6666667 0, -2 0 1 0
// expect u0: f32 0.6 0.8 0 0, 0.3 -0.9539392 0 0, 0 0 0 0, 1 2 2 -1
// expect u0: f32 1 2 2 3, 1 1 8 1
// expect u0: f32 9 2 1 4, 9 2 2 1, 1 0 2 1, 1 -1.2 5 25
StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float4> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float4 a = source[0], up = source[1], ray = source[2];
    result[0] = float4(dot(a, up), length(a.xyz), distance(a.xyz, up.xyz), dot(int2(a.xy), int2(a.xy)));
    result[1] = float4(normalize(a.xyz), 0);
    result[2] = float4(cross(a.xyz, up.xyz), 0);
    result[3] = float4(reflect(ray.xyz, up.xyz), 0);
    result[4] = float4(refract(ray.xyz, up.xyz, ray.w), 0);
    result[5] = float4(refract(ray.xyz, up.xyz, a.y), 0);
    result[6] = float4(faceforward(a.xyz, ray.xyz, up.xyz), faceforward(a.x, a.y, a.z));
    result[7] = dst(a, up);
    result[8] = lit(a.x, a.y, up.w);

    float2x3 wide = {a.xyz, up.xyz};
    result[9] = float4(mul(wide, a.xyz), mul(a.xy, wide).xy);
    result[10] = (float4)mul(wide, transpose(wide));
    result[11] = (float4)(float2x2)transpose(wide);
    float4x4 square = {a, up, 0, 0, 5, 0, 0, 0, 0, 1};
    result[12] = float4(determinant((float2x2)wide), determinant(float3x3(wide, ray.xyz)), determinant(square), mul(a, a));
}

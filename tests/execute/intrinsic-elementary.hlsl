// Functions of scalars, on values that are known only at run time.
// run: -T cs_6_0
// tolerance: 1e-4
// given t0: f32 0.5 2 -2.5 8
// expect u0: f32 0.4794255 0.8775826 0.5463025 0.5235988, 1.0471976 0.4636476 0.5210953 1.127626
// expect u0: f32 0.4621172 1.6487213 4 2.0794415, 3 0.90309 1.4142135 0.7071068
// expect u0: f32 -2 -3 -2 -2, 0.5 2.5 0 -0.4
// expect u0: f32 28.64789 0.1396263 -10 2.8284271, 5 0.15625 1 0
// expect u0: f32 -0.5 -2 0.5 4, 0.4794255 0.8775826 -1 0.5
StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float4> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float half_ = source[0].x, two = source[0].y, negative = source[0].z, eight = source[0].w;
    result[0] = float4(sin(half_), cos(half_), tan(half_), asin(half_));
    result[1] = float4(acos(half_), atan(half_), sinh(half_), cosh(half_));
    result[2] = float4(tanh(half_), exp(half_), exp2(two), log(eight));
    result[3] = float4(log2(eight), log10(eight), sqrt(two), rsqrt(two));
    result[4] = float4(ceil(negative), floor(negative), round(negative), trunc(negative));
    result[5] = float4(frac(negative), abs(negative), saturate(negative), rcp(negative));
    result[6] = float4(degrees(half_), radians(eight), ldexp(negative, two), pow(eight, half_));
    result[7] = float4(lerp(two, eight, half_), smoothstep(0, two, half_), step(two, two), step(two, half_));
    float whole, exponent, sine, cosine;
    float fraction = modf(negative, whole), mantissa = frexp(eight, exponent);
    result[8] = float4(fraction, whole, mantissa, exponent);
    sincos(half_, sine, cosine);
    result[9] = float4(sine, cosine, sign(negative), clamp(negative, half_, two));
}

// A comparison that a NaN must pass has no `fast`, whichever way round the optimiser leaves it.
// run: -T ps_6_0
// check: fcmp une float
// check: fcmp fast ogt float ... 7.000000e+00
// check-not: fcmp fast u
// check-not: fcmp fast ord
// check-not: fcmp fast ... 3.000000e+00
// check-not: fcmp fast ... 5.000000e+00
float4 main(float4 x : X, float y : Y) : SV_Target {
    float clamped = !(x.x < 3) ? y : x.y;
    return float4(clamped + (x.w == x.w), !(x.y > 5 && y > 5), x.z != y, y > 7);
}

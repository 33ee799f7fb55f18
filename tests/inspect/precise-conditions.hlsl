// The condition that decides whether a precise variable is set is precise too.
// run: -T ps_6_0
// check: = fmul float
// check-not: fmul fast
float main(float x : X, float y : Y) : SV_Target {
    precise float chosen = 0;
    if (x * y > 1) chosen = cos(y);
    return chosen;
}

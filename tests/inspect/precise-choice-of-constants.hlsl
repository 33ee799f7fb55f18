// A condition is precise if it chooses among the constants that a precise variable is given.
// run: -T ps_6_0
// check: @dx.op.unary.f32(i32 13, ... !dx.precise
float main(float angle : ANGLE) : SV_Target {
    precise float side = 0;
    if (sin(angle) > 0)
        side = 3;
    return side;
}

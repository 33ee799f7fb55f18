// Before shader model 6.6, a helper lane is one that covers nothing or has discarded.
// run: -T ps_6_0
// check: @dx.op.coverage.i32(i32 91)
// check: @dx.op.discard(i32 82,
// check-not: isHelperLane
// run: -T ps_6_6
// check: @dx.op.isHelperLane.i1(i32 221)
float main(float2 edges : EDGES) : SV_Target {
    clip(edges);
    return ddx(IsHelperLane() ? 1.0 : 0.0);
}

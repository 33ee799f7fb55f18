// What no shader may do is accepted in code that is not reached, or that folds away.
// run: -T ps_6_0
// check: storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 7.000000e+00)
SamplerState state;
static const bool legacy = false;
float undefined();

float never_called() { return tex2D(state, 0).x; }
float in_a_branch(bool is_used) { if (is_used) return tex2D(state, 0).x; return 1; }
float after_a_return(bool leaves) { if (leaves) { return 1; } return undefined(); }
float after_a_case(uint which) { switch (which) { case 0: return 1; } return undefined(); }
float in_a_loop(uint count) { for (uint i = 0; i < count; i++) undefined(); return 1; }
float skipped_operands() { return (legacy && undefined()) + (!legacy || undefined()) + (legacy ? undefined() : 1); }
float recursive(uint n) { return n ? recursive(n - 1) : 1; }

float main() : SV_Target {
    return in_a_branch(legacy) + after_a_return(true) + after_a_case(0) + in_a_loop(0) + skipped_operands() + recursive(0);
    return undefined();
}

// run: -T ps_6_0
// needs lowering: the index is constant only once the call is inlined, and an unused load is accepted
float2 scale;

float component(uint i) { return scale[i]; }

float main() : SV_Target {
    float unused = component(3);
    return component(2);
}

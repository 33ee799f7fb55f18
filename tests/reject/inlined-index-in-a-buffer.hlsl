// run: -T ps_6_0
float2 scale;

float component(uint i) { return scale[i]; }

float main() : SV_Target {
    float unused = component(3);
    return component(2);
}

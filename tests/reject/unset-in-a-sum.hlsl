// run: -T ps_6_0
// needs lowering: only a value that reaches a store or an output counts
StructuredBuffer<float> weights;

float main() : SV_Target {
    float sum;
    for (uint i = 0; i < 3; i++)
        sum += weights[i];
    return sum;
}

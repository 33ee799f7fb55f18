// An input can be evaluated although another member of its struct is changed, and anything can if nothing uses that.
// run: -T ps_6_0
// check: evalCentroid.f32(i32 89, i32 1, i32 1, i8 0)
// check: evalSampleIndex.f32(i32 88, i32 2, i32 0, i8 0, i32 3)
// check: evalSampleIndex.f32(i32 88, i32 2, i32 2, i8 0, i32 3)
struct Inputs { float depth : DEPTH; float pair[2] : PAIR; float layers[3] : LAYERS; };
uint layer;

float3 main(Inputs inputs) : SV_Target {
    inputs.depth = saturate(inputs.depth);
    float unused = EvaluateAttributeCentroid(inputs.depth);
    return float3(inputs.depth, EvaluateAttributeCentroid(inputs.pair[1]), EvaluateAttributeAtSample(inputs.layers[layer], 3));
}

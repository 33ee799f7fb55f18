// Constant buffers with padding, a static that starts from one, implicit bindings, an array of buffers, a counter, a
// store to one of two buffers, and a root signature.
// Clang takes -triple dxil-pc-shadermodel6.6-compute
// run:
// check: float weights[3]; ; Offset: 16
// given b0: 7 0 0 0, f32 1 0 0 0, 2 0 0 0, 4 0 0 0
// given t0: 100
// given t1: 200
// given u3.counter: 5
// expect u0: 107 _
// expect u1: _ 207
// expect u2: f32 2 4
// expect u3: 0*5 9
// expect u3.counter: 6
cbuffer Frame : register(b0) { int offset; float weights[3]; }
StructuredBuffer<int> sources[2];
RWStructuredBuffer<int> first;
RWStructuredBuffer<int> second;
RWStructuredBuffer<float> picked;
RWStructuredBuffer<int> list : register(u3);
static int start = offset;

[RootSignature("CBV(b0, flags = DATA_STATIC), RootConstants(b1, num32BitConstants = 3), StaticSampler(s2, maxLOD = 8),"
               "DescriptorTable(SRV(t0, numDescriptors = 2, flags = 0), UAV(u0, numDescriptors = 4, flags = 0))")]
[numthreads(2, 1, 1)]
void main(unsigned int i : SV_GroupIndex) {
    if (i == 0) {
        list[list.IncrementCounter()] = 9;
        first[i] = sources[0][0] + start;
    } else {
        second[i] = sources[1][0] + start;
    }
    picked[i] = weights[i + 1];
}

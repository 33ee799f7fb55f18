// An index that is one of two constants lets LLVM split the array into scalars, and choose among their addresses.
// run: -T cs_6_0
// given t0: u32 0 1
// expect u0: f32 7 1, 1 7
StructuredBuffer<uint> source : register(t0);
RWStructuredBuffer<float> result : register(u0);

struct Pair { float before[18], after[18]; };

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint chosen = 0;
    [branch] if (source[i]) chosen = 1;
    Pair pair = (Pair)1;
    pair.before[chosen] = 7;
    pair.after = pair.before;
    result[2 * i] = pair.after[0];
    result[2 * i + 1] = pair.after[1];
}

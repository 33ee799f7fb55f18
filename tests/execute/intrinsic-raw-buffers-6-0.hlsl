// Before shader model 6.3, 64-bit values go through buffers as pairs of words. A minimum precision takes a word.
// run: -T cs_6_0
// given u0: f64 1.5 2.5 3.5, u64 0x1ffffffff, f32 0.25, i32 -3
// expect u0: f64 7 5 3, u64 0x200000000, f32 0.5, i32 -6
struct Wide {
    double3 reals;
    uint64_t count;
    min16float small;
    min16int negative;
};
RWStructuredBuffer<Wide> values : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Wide value = values.Load(0);
    values[0].reals = value.reals.zyx * 2;
    values[0].count++;
    values[0].small = value.small * 2;
    values[0].negative = value.negative * 2;
}

// A long constant table gives the same elements to known indices, to unknown ones and to a copy.
// run: -T cs_6_0
// check: constant [1024 x i32]
// given t0: 1 1022 2 3
// expect u0: i32 -2 3 4 7 -2 3 9 4
// expect u1: f32 -0.5 3 1.25 1
#define TIMES4(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define TIMES256(...) TIMES4(TIMES4(TIMES4(TIMES4(__VA_ARGS__))))
static const int whole[] = {TIMES256(4, -2, 3.75, 0x100000007ll)};
static const float real[] = {TIMES256(1.25, -0.5f, 3, true)};
StructuredBuffer<uint> indices : register(t0);
RWStructuredBuffer<int4> numbers : register(u0);
RWStructuredBuffer<float4> floats : register(u1);

int pick(int table[1024], uint index) { return table[index]; }

[numthreads(1, 1, 1)]
void main() {
    numbers[0] = int4(whole[indices[0]], whole[indices[1]], whole[8], whole[indices[3]]);
    int copy[1024] = whole;
    copy[indices[2]] = 9;
    numbers[1] = int4(pick(whole, indices[0]), copy[indices[1]], copy[2], pick(whole, 0));
    floats[0] = float4(real[indices[0]], real[indices[2]], real[indices[0] + 3], real[indices[3]]);
}

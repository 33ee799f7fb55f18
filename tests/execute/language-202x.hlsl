// HLSL 202x has the literals of C.
// run: -T cs_6_6 -HV 202x
// given t0: i32 0 1 2 3
// expect u0: i32 1 2 3 0 12 2
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

int kind(int x) { return 1; }
int kind(uint x) { return 2; }
int kind(float x) { return 3; }
template <typename T> struct Box { T value; };

[numthreads(1, 1, 1)]
void main() {
    result[0] = kind(1);
    result[1] = kind(0x80000000);
    result[2] = kind(1.0);
    result[3] = (16777217.0 - 16777216.0) * 4;
    result[4] = sizeof(1) + sizeof(5000000000);
    Box<Box<int>> box = {given[2]};
    auto copy = box.value;
    result[5] = copy.value;
}

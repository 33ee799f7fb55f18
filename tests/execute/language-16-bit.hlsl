// True 16-bit types, for which the minimum precisions are other names.
// run: -T cs_6_6 -enable-16bit-types
// given t0: i32 0 1 2 3
// expect u0: i32 1 -1 21 16384 8
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

int kind(half x) { return 1; }
int kind(float x) { return 2; }
int kind(min16float x) { return 3; }

[numthreads(1, 1, 1)]
void main() {
    uint16_t small = (uint16_t)(65533 + given[2]);
    result[0] = small + 2;
    result[1] = (int16_t)small >> 4;
    result[2] = kind(1.0h) + 10 * kind(1.0f);
    result[3] = asuint16((half)given[2]);
    result[4] = sizeof(half3) + sizeof(int16_t);
}

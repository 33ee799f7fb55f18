// Unsuffixed literals compute in 64 bits, and take their type from their context.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 4 1 0 4 6 3 -3 1 1 2 89 6
// expect u0: i32 4
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    result[0] = (1 << 40) >> 38;
    result[1] = 0xffffffff / 2 > 0;
    result[2] = -1 < 1u;
    result[3] = (16777217.0 - 16777216.0) * 4;
    result[4] = 7 / 2 * 2.0;
    result[5] = (given[1] ? 1.5 : 2.5) * 2;
    result[6] = (given[1] ? -7 : 7) / 2;
    result[7] = (given[0] ? 1 : 2) == 2;
    result[8] = (given[3] - 4u) >> 31;
    result[9] = true + true;
    result[10] = 010 + 0x10 + 'A';
    result[11] = 1.xxx.z + 2.5.xx.y * 2;
    int scaled = given[3];
    scaled *= 1.5;
    result[12] = scaled;
}

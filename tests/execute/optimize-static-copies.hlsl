// A static that is filled from a constant buffer before any read is read from the buffer. One that may still hold its
// first values is not.
// run: -T cs_6_0
// check-not: global [4 x i32]
// check-not: global [40 x i32]
// check: [5 x i32]
// check: [6 x i32]
// check: [7 x i32]
// given b0: 1 0 0 0, 2 0 0 0, 3 0 0 0, 4 0 0 0, 0*140, 40 0 0 0, 0*4, 11 0 0 0, 12 0 0 0, 13 0 0 0, 14 0 0 0
// given t0: 0 3
// expect u0: 1 1 0 1 0, 4 40 4 0 0
cbuffer Constants : register(b0) { uint many[40]; uint4 gap; uint few[4]; };
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);
static uint whole[4], looped[40], sometimes[5], partly[6], late[7];

[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    uint at = given[i];
    whole = few;
    [loop] for (uint j = 0; j < 40; j++) looped[j] = many[j];
    if (at != 0) { [unroll] for (uint k = 0; k < 5; k++) sometimes[k] = many[k]; }
    [loop] for (uint l = 0; l < 3; l++) partly[l] = many[l];
    uint early = late[at];
    [unroll] for (uint m = 0; m < 7; m++) late[m] = many[m];

    result[5 * i] = whole[at] - 10;
    result[5 * i + 1] = looped[13 * at];
    result[5 * i + 2] = sometimes[at];
    result[5 * i + 3] = partly[at];
    result[5 * i + 4] = early;
}

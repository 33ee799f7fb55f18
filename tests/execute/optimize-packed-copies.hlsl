// An array of vectors that is cast to shorter elements is read from its constant buffer.
// run: -T cs_6_2 -enable-16bit-types
// check-not: alloca
// given b0: 1 0 0 0, 10 11 12 13, 14 15 16 17, 18 19 20 21, u64 30 31 32 33 34 35
// given b0: u16 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55
// expect u0: 10 12 13 15 19 31 16 21 33 42 47 48, 11 13 14 16 20 35 18 18 34 43 49 49
// expect u0: 12 14 15 17 21 39 20 15 35 44 51 50
struct Shorts { uint16_t4 low, high; };
cbuffer Uniforms : register(b0) { uint one; uint4 words[3]; uint64_t2 longs[3]; Shorts shorts[2]; };
RWStructuredBuffer<uint> result : register(u0);

static const uint singles[12] = (uint[12])words;
static const uint2 pairs[6] = (uint2[6])words;
static const uint64_t wide[6] = (uint64_t[6])longs;

[numthreads(3, 1, 1)]
void main(uint t : SV_GroupIndex) {
    uint at = t * 12;
    result[at] = singles[t];
    result[at + 1] = singles[t + 2];
    result[at + 2] = singles[int(t - one) + 4];
    uint again[12] = (uint[12])words;
    result[at + 3] = again[t + 5];
    result[at + 4] = again[t + 9];
    result[at + 5] = pairs[t + 3].x + pairs[t + 2].y;
    uint third[12] = (uint[12])words;
    result[at + 6] = third[t * 2 + 6];
    uint backwards[4] = {words[2].w, words[2].x, words[1].y, words[0].z};
    result[at + 7] = backwards[t];
    result[at + 8] = uint(wide[t + 3]);
    uint16_t narrow[16] = (uint16_t[16])shorts;
    result[at + 9] = narrow[t + 2];
    result[at + 10] = narrow[t * 2 + 7];
    result[at + 11] = narrow[t + 8];
}

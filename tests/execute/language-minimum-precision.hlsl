// Minimum precision computes in at least 16 bits and takes 32 in buffers. `snorm` and `unorm` change no value.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: f32 1.75 16 -6 8 -2
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<float> result : register(u0);

struct Stored { min16float a; min16uint b; };
typedef unorm float Fraction;

[numthreads(1, 1, 1)]
void main() {
    min16float third = (min16float)given[3];
    result[0] = third * 0.5 + 0.25;
    min16uint count = (min16uint)given[2];
    result[1] = count << 3;
    result[2] = min16int(-given[3]) * 2;
    result[3] = sizeof(Stored);
    Fraction fraction = given[2];
    snorm float2 pair = -fraction;
    result[4] = pair.y;
}

// Bit-fields: packing, sign, wrapping and casts.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 3 -2 1 11259375 2 -2 8
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

enum Mode : uint { Off, Low, High };
struct Packed { uint low : 4; int signedPart : 6; Mode mode : 2; uint next : 24; };

[numthreads(1, 1, 1)]
void main() {
    Packed packed = (Packed)0;
    packed.low = 16 + given[3];
    packed.signedPart = -given[2];
    packed.mode = High;
    packed.next = 0xabcdef;
    result[0] = packed.low;
    result[1] = packed.signedPart;
    result[2] = packed.mode == High;
    result[3] = packed.next;
    packed.low += 14;
    packed.low++;
    result[4] = packed.low;
    result[5] = packed.signedPart;
    result[6] = sizeof(Packed);
}

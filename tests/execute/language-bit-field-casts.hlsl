// A cast to or from one number packs or unpacks bit-fields.
// run: -T cs_6_0
// given t0: 0x121
// expect u0: 1 0x12, 0x125 0x125, 0x25 1
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

struct Nibble { uint low : 4; uint rest : 28; };
struct Byte { uint low : 8; uint rest : 24; };
struct Word { uint value; };

[numthreads(1, 1, 1)]
void main() {
    Nibble nibble = (Nibble)given[0];
    result[0] = nibble.low;
    result[1] = nibble.rest;
    nibble.low = 5;
    result[2] = (uint)nibble;
    result[3] = ((Word)nibble).value;
    Byte regrouped = (Byte)nibble;
    result[4] = regrouped.low;
    result[5] = regrouped.rest;
}

// A device may hold an `i16` in 32 bits, so only the source's minimum-precision code may use one.
// run: -T cs_6_0
// check: mul i16
// check: switch i32
// check: add i32
// check-not: switch i16
// check-not: add i16
// check-not: icmp ... i16
// check-not: phi i16
// check-not: trunc
RWStructuredBuffer<uint> result;
cbuffer Values { min16uint small, other; uint word, count; };

[numthreads(1, 1, 1)]
void main() {
    result[0] = small * other;
    result[1] = ((uint)small + (uint)other) & 0xffff;
    result[2] = (uint)small < (uint)other;
    result[3] = (int)(word << 16) >> 16 < 5;
    switch (count & 0xffff) {
    case 3: result[4] = 1; break;
    case 9: result[5] = 1; break;
    case 50000: result[6] = 1; break;
    }
}

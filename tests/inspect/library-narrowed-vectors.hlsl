// Narrowing the components of a vector that a function takes or gives regroups no bits.
// run: -T lib_6_6 -enable-16bit-types
// check: trunc i32 ... to i16
// check: trunc i64 ... to i32
// check-not: bitcast
export int16_t2 halve(uint4 words) { return (int16_t2)words.xy; }
export uint2 low(uint64_t3 wide) { return (uint2)wide.xz; }
export uint16_t2 split(uint word) { return uint16_t2(word, word >> 16); }
export uint join(uint16_t2 halves) { return halves.x | uint(halves.y) << 16; }

// Counting, finding, reinterpreting and packing bits.
// run: -T cs_6_6
// given t0: 0x00f00100 0 0xfffffff0 0x3fc00000
// expect u0: 5 0 28 8, 23 0xffffffff 31 29, 23 0xffffffff 3 29, 8 0xffffffff 4 22
// expect u0: 0x00800f00 40 55 0x3e00, 0x3ff80000 0 0x3fc00000 0x40400000
// expect u0: 0xf0 0xff 0xff 0xff, i32 -16 -1 -1 -1, u32 0x00f00000 0xff0000ff 0x7ff0007f 16
// expect u0: 1005 0xffffffed 0 0
StructuredBuffer<uint4> source : register(t0);
RWStructuredBuffer<uint4> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint4 x = source[0];
    result[0] = countbits(x);
    result[1] = firstbithigh(x);
    result[2] = firstbithigh(asint(x));
    result[3] = firstbitlow(x);
    uint64_t wide = uint64_t(x.x) << 32;
    result[4] = uint4(reversebits(x.x), firstbitlow(wide), firstbithigh(wide), f32tof16(asfloat(x.w)));
    uint low, high;
    asuint(double(asfloat(x.w)), low, high);
    result[5] = uint4(high, low, asuint(f16tof32(0x3e00 + x.y)), asuint(float(asdouble(low, high + 0x100000))));
    result[6] = unpack_u8u32((uint8_t4_packed)x.z);
    result[7] = unpack_s8s32((int8_t4_packed)x.z);
    result[8] = uint4(pack_u8(x), pack_clamp_u8(asint(x)), pack_clamp_s8(asint(x)), abs(asint(x.z)));
    result[9] = uint4(dot4add_u8packed(x.z, 0x01010101, x.y), dot4add_i8packed(x.z, 0x01010101, x.y), 0, 0);
}

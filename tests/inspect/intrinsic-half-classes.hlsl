// Drivers classify halves only from shader model 6.9.
// run: -T ps_6_8 -enable-16bit-types
// check: @dx.op.isSpecialFloat.f32(i32 8,
// check: and i16 ... 31744
// check-not: isSpecialFloat.f16
// run: -T ps_6_9 -enable-16bit-types
// check: @dx.op.isSpecialFloat.f16(i32 8,
// check: @dx.op.isSpecialFloat.f16(i32 11,
uint2 main(half x : X) : SV_Target { return uint2(isnan(x), isnormal(x)); }

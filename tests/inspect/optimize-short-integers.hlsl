// Integers of 16 bits that are only cut and extended again need no 16-bit hardware.
// run: -T cs_6_2 -enable-16bit-types
// check: shl i32
// check-not: = trunc
RWStructuredBuffer<int> data;

[numthreads(8, 1, 1)]
void main(uint t : SV_GroupIndex) {
    int16_t low = int16_t(data[t]) | int16_t(8);
    data[t] = low;
    data[t + 8] = uint16_t(low);
}

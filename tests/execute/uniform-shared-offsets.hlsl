// Members with the same packoffset are views of the same bytes.
// run: -T cs_6_0
// check: Offset:    0 Size:    32
// given b0: u32 1 0 0 0, f32 2 0 0 0
// expect u0: u32 1 0x40000000 2
cbuffer Constants : register(b0) {
  float4 floats[2] : packoffset(c0);
  uint4 words[2] : packoffset(c0);
  uint row : packoffset(c0);
};
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
  result[0] = row;
  result[1] = words[row].x;
  result[2] = floats[row].x;
}

// Tensor indices are factored, derived from one another and partly moved out of loops. They wrap as before.
// run: -T cs_6_0
// given b0: 3 5 7 3
// given t0: 2 1 4 6, 0x80000001 0 0 0xffffffff
// expect u0: 279 280 286 1152, 0x80000068 0x80000069 0x8000006f 0x80000273
cbuffer Shape : register(b0) { uint height, width, channels, batches; };
StructuredBuffer<uint4> places : register(t0);
RWStructuredBuffer<uint4> result : register(u0);

uint index(uint b, uint y, uint x, uint c) {
    return b * height * width * channels + y * width * channels + x * channels + c;
}

[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    uint4 p = places[i];
    uint total = 0;
    for (uint b = 0; b < batches; b++) total += index(p.x + b, p.y, p.z, p.w);
    result[i] = uint4(index(p.x, p.y, p.z, p.w), index(p.x, p.y, p.z, p.w + 1), index(p.x, p.y, p.z + 1, p.w), total);
}

// In a large library each function is read for what it calls and names. None of that may be missed.
// run: -T lib_6_6
// check: @dx.op.waveActiveOp.i32(
// check: !dx.nonuniform
// check: udiv i32
// check: load i32, i32 addrspace(3)*
// check-not: @hl.
// check-not: @llvm.mem
Buffer<uint> buffers[] : register(t0);
RWStructuredBuffer<uint> result : register(u0);
groupshared uint grid[4][8];

#define ONE(n) export uint f##n(uint x) { return x * n; }
#define TEN(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4) ONE(n##5) ONE(n##6) ONE(n##7) ONE(n##8) ONE(n##9)
TEN(1) TEN(2) TEN(3) TEN(4)

[shader("compute")]
[numthreads(8, 1, 1)]
void main(uint t : SV_GroupIndex) {
    grid[t & 3][t] = buffers[NonUniformResourceIndex(t)][0] / t;
    GroupMemoryBarrierWithGroupSync();
    uint row[8] = grid[1];
    row[t] = WaveActiveSum(grid[2][3]);
    result[t] = row[result[0]];
}

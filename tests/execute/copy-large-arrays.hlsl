// Large arrays are snapshots when copied, returned, or moved through groupshared memory.
// run: -T cs_6_0
// given t0: i32 300 7
// expect u0: i32 300 -1 301 307
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

struct Big { int2 cells[400]; };
groupshared Big shared_copy;

Big bumped(Big big, int i) {
  if (i < 0) return (Big)0;
  big.cells[i].x += 1;
  return big;
}

[numthreads(1, 1, 1)]
void main() {
  int at = source[0];
  Big big;
  for (int i = 0; i < 400; ++i) big.cells[i] = int2(i, i + source[1]);
  const Big before = big;
  Big after = bumped(big, at);
  big.cells[at].x = -1;
  shared_copy = after;
  GroupMemoryBarrierWithGroupSync();
  result[0] = before.cells[at].x;
  result[1] = big.cells[at].x;
  result[2] = shared_copy.cells[at].x;
  result[3] = shared_copy.cells[at].y;
}

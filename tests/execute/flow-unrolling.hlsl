// [unroll] with counted, compound, hidden and capped ends.
// run: -T cs_6_0
// given t0: i32 1 2 3 4 3
// expect u0: i32 10 3 6 3 8
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int counted = 0, compound = 0, hidden = 0, capped = 0, odd = 0;
  [unroll] for (int i = 0; i < 4; ++i) counted += source[i];
  [unroll] for (int j = 0; j < 4 && source[j] < 3; ++j) compound += source[j];
  int k = 0;
  [unroll] while (true) {
    if (k == 3) break;
    hidden += source[k++];
  }
  [unroll(2)] for (int m = 0; m < source[4]; ++m) capped += source[m];
  int bounds[2] = {0, 0};
  bounds[1] = 4;
  [unroll] for (int n = 0; n < bounds[1]; ++n) {
    if ((source[n] & 1) == 0) continue;
    odd += 2 * source[n];
  }
  result[0] = counted;
  result[1] = compound;
  result[2] = hidden;
  result[3] = capped;
  result[4] = odd;
}

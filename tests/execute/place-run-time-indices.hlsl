// Run-time indices into vectors, swizzles, matrices and arrays of structs.
// run: -T cs_6_0
// given t0: i32 0 1 2
// expect u0: i32 30 10 99 6 50 8 77 4
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

struct Cell { int2 pair; int list[3]; };

[numthreads(1, 1, 1)]
void main() {
  int zero = source[0], one = source[1], two = source[2];
  int3 v = int3(10, 20, 30);
  result[0] = v[two];
  result[1] = v.zyx[two];
  v[one] = 99;
  result[2] = v.y;
  int2x3 m = int2x3(1, 2, 3, 4, 5, 6);
  result[3] = m[one][two];
  m[one] *= 10;
  result[4] = m._22;
  Cell cells[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  result[5] = cells[one].list[zero];
  cells[zero].pair[one] = 77;
  cells[one] = cells[zero];
  result[6] = cells[1].pair.y;
  result[7] = cells[1].list[one];
}

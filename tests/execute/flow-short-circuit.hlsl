// The right side of && and || and the untaken side of ?: do not run.
// run: -T cs_6_0
// given t0: i32 0 1
// expect u0: i32 0 1 1 1 5 1
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

static int calls;
bool count() { ++calls; return true; }

[numthreads(1, 1, 1)]
void main() {
  bool no = source[0], yes = source[1];
  result[0] = no && count();
  result[1] = yes || count();
  result[2] = yes && count();
  result[3] = calls;
  result[4] = yes ? 5 : ++calls;
  result[5] = calls;
}

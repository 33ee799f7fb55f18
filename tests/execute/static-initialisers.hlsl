// Statics start in order, and a static local starts once, when it is first reached.
// run: -T cs_6_0
// given t0: i32 4 3
// expect u0: i32 9 7 8 9 0 25
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

static const int base = source[0];
static int doubled = 2 * base + 1;
static int table[4];
static int squares[3] = {1, 4, 25};

int ticket(int first) {
  static int next = first;
  return next++;
}

[numthreads(1, 1, 1)]
void main() {
  result[0] = doubled;
  for (int i = 0; i < source[1]; ++i) result[1 + i] = ticket(7 + 100 * i);
  table[0] = 1;
  result[4] = table[source[1]];
  squares[0] = 0;
  result[5] = squares[source[1] - 1];
}

// A chain of `else if` takes one arm, and keeps the effects of the conditions before it and of no other.
// run: -T cs_6_0
// given t0: i32 0 1 2 3 4 9
// expect u0: i32 1010 2020 -3 3400 4003 4050
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

int choose(int n) {
  int asked = 0, value = 3, other = 0;
  if (++asked, n == 0) value = 10;
  else if (false) value = -1;
  else [branch] if (++asked, n == 1) { int twice = 2 * n; value = 10 * twice; }
  else if (n == 2) return -value;
  else [flatten] if (++asked, n == 3) other = 397;
  else if (++asked, n == 4) {}
  else if (true) value = 50;
  else value = -2;
  return 1000 * asked + other + value;
}

[numthreads(6, 1, 1)]
void main(uint i : SV_GroupIndex) { result[i] = choose(source[i]); }

// Values and variables meet rightly after returns from loops and switches.
// run: -T cs_6_0
// given t0: i32 5 7 9 2
// expect u0: i32 102 -1 3 21 30 7
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

struct Found { int index; int trail[2]; };

Found find(int wanted, inout int steps) {
  Found found = {-1, 0, 0};
  for (int i = 0; i < 3; ++i) {
    ++steps;
    found.trail[i & 1] = source[i];
    if (source[i] == wanted) {
      found.index = 100 + i;
      return found;
    }
  }
  return found;
}

int classify(int n) {
  int score = 0;
  switch (n) {
    case 1: return 10;
    case 2: score = 1;
    default: score += 20; break;
    case 5: score = 30;
  }
  return score;
}

[numthreads(1, 1, 1)]
void main() {
  int steps = 0;
  Found last = find(source[2], steps);
  result[0] = last.index;
  steps = 0;
  result[1] = find(source[3], steps).index;
  result[2] = steps;
  result[3] = classify(source[3]);
  result[4] = classify(source[0]);
  result[5] = last.trail[source[3] - 1];
}

// Arguments behave as copies even where the callee can see the original.
// run: -T cs_6_0
// given t0: i32 3 4 1
// expect u0: i32 3 13 43 3 7 104
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

struct Pair { int at[2]; };
static int total;
static Pair kept;

int raise(inout int amount) { amount += 10; return total; }
void swapInto(inout Pair to, Pair from) { to.at[0] = from.at[1]; to.at[1] = from.at[0]; }
int overwrite(Pair before, int i) { kept.at[i] = -1; return before.at[i]; }
int sum(Pair pair, int extra) { return pair.at[0] + pair.at[1] + extra * 0; }
void widen(inout float value) { value += 100.5; }

[numthreads(1, 1, 1)]
void main() {
  total = source[0];
  result[0] = raise(total);
  result[1] = total;
  Pair pair = {source[0], source[1]};
  swapInto(pair, pair);
  result[2] = pair.at[0] * 10 + pair.at[1];
  kept = pair;
  result[3] = overwrite(kept, source[2]);
  result[4] = sum(pair, 0);
  int whole = source[1];
  widen(whole);
  result[5] = whole;
}

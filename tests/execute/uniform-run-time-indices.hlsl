// Run-time indices into a constant buffer, in both matrix orientations and through a copy of a struct.
// run: -T cs_6_0
// given b0: i32 1 2 0 0, 10 11 12 0, 13 14 15 0, 20 23 0 0, 21 24 0 0, 22 25 0 0, 30 0 0 0, 31 0 0 0, 32 1 0 0
// expect u0: i32 15 25 32 1 2
struct Tail { int list[3]; bool flag; };
cbuffer Constants : register(b0) {
  int2 at;
  row_major int2x3 rows;
  column_major int2x3 columns;
  Tail tail;
};
RWStructuredBuffer<int> result : register(u0);

Tail get() { return tail; }

[numthreads(1, 1, 1)]
void main() {
  result[0] = rows[at.x][at.y];
  result[1] = columns[at.x][at.y];
  Tail copy = get();
  result[2] = copy.list[at.y];
  result[3] = copy.flag;
  result[4] = at[at.x];
}

// Flat casts, splats and truncation keep row order.
// run: -T cs_6_0
// given t0: i32 1 2
// expect u0: i32 4 5 2 3 2 7
StructuredBuffer<int> source : register(t0);
RWStructuredBuffer<int> result : register(u0);

struct Mixed { float a; int2 b; bool c; };

[numthreads(1, 1, 1)]
void main() {
  int3x3 m = int3x3(1, 2, 3, 4, 5, 6, 7, 8, 9) * source[0];
  int2x2 corner = (int2x2)m;
  result[0] = corner._21;
  result[1] = corner._22;
  Mixed filled = (Mixed)source[1];
  result[2] = filled.b.y;
  result[3] = filled.a + filled.c;
  int flat[4] = (int[4])filled;
  result[4] = flat[source[1]];
  int4 joined = {corner[0], m[2].xy};
  result[5] = joined.z;
}

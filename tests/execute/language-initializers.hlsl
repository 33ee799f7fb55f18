// Lists are flattened, whatever their braces.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 3 6 18 3 6 4 2 3
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

struct Inner { float2 v; int n; };
struct Outer { Inner inner[2]; float2x2 m; };
struct Bound { StructuredBuffer<int> buffer; int offset; };
static const int table[][2] = {1, {2, 3}, int3(4, 5, 6)};

[numthreads(1, 1, 1)]
void main() {
    Inner one = {1, 2, given[3]};
    Outer outer = {one, float4(4, 5, 6.5, 7), {8, 9}, true};
    result[0] = outer.inner[0].n;
    result[1] = outer.inner[1].n;
    result[2] = outer.m[1][0] + outer.m._m11 + outer.m._12;
    result[3] = sizeof(table) / sizeof(table[0]);
    result[4] = table[given[2]][1];
    int flat[] = {outer};
    result[5] = flat[given[3]];
    Bound bound = {given, 1};
    result[6] = bound.buffer[bound.offset + 1];
    int2x3 m = int2x3(int2(1, 2), 3, one);
    result[7] = m[1].z;
}

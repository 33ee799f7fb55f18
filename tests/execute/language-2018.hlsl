// Before HLSL 2021: logic on vectors without short circuits, leaking loop variables, structs alike in layout.
// run: -T cs_6_6 -HV 2018
// given t0: i32 0 1 2 3
// expect u0: i32 1 15 2 3 3
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

static int calls = 0;
bool counted() { return ++calls; }
struct A { int x; int2 y; };
struct B { int3 v; };

[numthreads(1, 1, 1)]
void main() {
    bool2 both = bool2(given[1], given[0]) && bool2(true, true);
    result[0] = both.x + 2 * both.y;
    int2 chosen = both ? int2(10, 20) : 5;
    result[1] = chosen.x + chosen.y;
    bool either = given[1] || counted();
    int picked = either ? 1 : counted();
    result[2] = calls;
    for (int i = 0; i < given[3]; ++i) {}
    result[3] = i;
    A a = {1, 2, given[3]};
    B b = a;
    result[4] = b.v.z;
}

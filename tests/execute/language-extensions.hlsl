// What C++ allows and DXC refuses. docs/language.md lists these.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 -2 1 7 5 123 12
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

struct Base { int id; };
struct Derived : Base {
    Derived operator-() { Derived negated = {-id}; return negated; }
    bool operator!() { return id == 0; }
};
void reset(inout Base base) { base.id = 0; }
namespace { int hidden() { return 7; } }
template <int N> struct Count { static const int next; };
template <int N> const int Count<N>::next = N + 1;
template <typename T> int kind(T x) { return 1; }
template <typename T, int N> int kind(vector<T, N> x) { return 2; }
int kind(float x) { return 3; }
static const float half_way = 1.5;

[numthreads(1, 1, 1)]
void main() {
    Derived derived = {given[2]};
    result[0] = (-derived).id;
    reset(derived);
    result[1] = !derived;
    result[2] = hidden();
    result[3] = Count<4>::next;
    result[4] = 100 * kind(1u) + 10 * kind(int2(1, 2)) + kind(1.0f);
    int lengths[(int)(2 * half_way)];
    result[5] = sizeof(lengths);
}

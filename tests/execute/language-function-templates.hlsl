// Deduction, explicit arguments, specializations and substitution failure.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 6 100 5 2 23 7 2 120 21 4 42 96
// expect u0: i32 1
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

template <typename T> T twice(T x) { return x + x; }
template <> uint twice<uint>(uint x) { return 100; }
template <typename T, int N> T last(vector<T, N> v) { return v[N - 1]; }
template <typename T, int R, int C> int cells(matrix<T, R, C> m) { return 10 * R + C; }
template <typename T, uint N> T total(T values[N]) { T sum = 0; for (uint i = 0; i < N; ++i) sum += values[i]; return sum; }
template <typename To, typename From = float> To as(From x) { return (To)x; }
template <uint N> uint factorial() { return N * factorial<N - 1>(); }
template <> uint factorial<0>() { return 1; }
template <typename T> void swap(inout T a, inout T b) { T old = a; a = b; b = old; }
template <typename T> T first(StructuredBuffer<T> buffer, int offset = 1) { return buffer[offset]; }

template <typename T> T later(T x);
int early(int x) { return later(x); }
template <typename T> T later(T x) { return x + 40; }

template <bool Condition, typename T> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> typename EnableIf<sizeof(T) == 4, int>::type width(T x) { return 32; }
template <typename T> typename EnableIf<sizeof(T) == 8, int>::type width(T x) { return 64; }

int pick(float x) { return 1; }
template <typename T> int pickInTemplate(T x) { return pick(x); }
int pick(int x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    result[0] = twice(given[3]);
    result[1] = twice((uint)given[3]);
    result[2] = twice(1.25) * 2;
    result[3] = last(int3(7, 8, given[2]));
    result[4] = cells((float2x3)0);
    int values[3] = {given[1], 2, 4};
    result[5] = total(values);
    result[6] = as<int>(2.75f);
    result[7] = factorial<5>();
    int a = given[1], b = given[2];
    swap(a, b);
    result[8] = 10 * a + b;
    result[9] = first(given) + first(given, 3);
    result[10] = early(given[2]);
    result[11] = width(1.0f) + width(int2(1, 2));
    // A template sees only the overloads declared before it.
    result[12] = pickInTemplate(given[1]);
}

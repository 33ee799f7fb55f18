// run: -T lib_6_6 -fsyntax-only --message-format=short
template <typename T, int N> struct Array { T items[N]; };
template <typename T> T same(T a, T b) { return a; }
template <typename A, typename B> struct Pair {};
template <typename A> struct Pair<A, int> {};
template <typename B> struct Pair<int, B> {};
template <typename T> struct Checked { _Static_assert(sizeof(T) == 4, "four bytes"); };
template <> void nothing<int>() {}
float either(int x);
float either(uint x);
void f(int n) {
    Array bare;
    Array<float> few;
    Array<1, float> swapped;
    Array<float, n> variable;
    Array<float, -1> negative;
    Pair<int, int> ambiguous;
    Checked<double> checked;
    same(1.0f, n);
    either(1);
}

// Templates tell `const T` from `T`, and take function types and `decltype`.
// run: -T cs_6_0
// expect u0: 0 1 1 1 0 1, 11 2, 2 0 1 1 0, 3 5, 13, 1 0
RWStructuredBuffer<uint> result : register(u0);

template <class A, class B> struct Same { static const bool value = false; };
template <class A> struct Same<A, A> { static const bool value = true; };
template <class T> struct Plain { using type = T; };
template <class T> struct Plain<const T> : Plain<T> {};
template <class T> bool is_deduced_as_int(T) { return Same<T, int>::value; }

template <class T> struct Depth { static const uint value = 0; };
template <class T, uint N> struct Depth<T[N]> { static const uint value = Depth<T>::value + 1; };
template <> struct Depth<const int> { static const uint value = 10; };

template <class F> struct Arity { static const uint value = 0; };
template <class R, class A, class B> struct Arity<R(A, B)> {
    static const uint value = 2;
    using Second = B;
};
uint mix(int, const float);
void change(inout int, float);
typedef uint Mixer(int, float);

template <uint N> struct Count { static const uint value = N; };
template <class T, uint N> Count<N> count(T items[N]);
Count<5> five();
struct Five : __decltype(five()) {};

template <bool Holds> struct Bit { static const uint value = Holds; };
template <class T> uint comparisons() {
    return Bit<T::value < 6>::value + Bit<T::value < 5>::value * 2 + Bit<sizeof(int) < 8>::value * 4 + Bit<1 << 1 == 2>::value * 8;
}

// As in DXC, a trait finds that no template can be made to return an array.
template <class T> T make();
template <class T, class = void> struct CanMake { static const bool value = false; };
template <class T> struct CanMake<T, __decltype((void)make<T>())> { static const bool value = true; };

static const int fixed = 1;
static int changing;

[numthreads(1, 1, 1)]
void main() {
    result[0] = Same<int, const int>::value;
    result[1] = Same<Plain<const int>::type, int>::value;
    result[2] = Same<Plain<const int[2]>::type, int[2]>::value;
    result[3] = Same<__decltype(fixed), const int>::value;
    result[4] = Same<__decltype(changing), const int>::value;
    result[5] = is_deduced_as_int(fixed);

    result[6] = Depth<const int[2]>::value;
    result[7] = Depth<int[2][3]>::value;

    result[8] = Arity<__decltype(mix)>::value;
    result[9] = Arity<uint(int)>::value;
    result[10] = Same<Arity<Mixer>::Second, float>::value;
    result[11] = Same<__decltype(mix), Mixer>::value;
    result[12] = Same<__decltype(change), void(int, float)>::value;

    float3 points[3];
    result[13] = __decltype(count(points))::value;
    result[14] = Five::value;

    result[15] = comparisons<Five>();

    result[16] = CanMake<int>::value;
    result[17] = CanMake<int[2]>::value;
}

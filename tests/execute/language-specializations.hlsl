// run: -T cs_6_0
// expect u0: 1 2 3 4 0, 2 1 2 3 4, 12 8, 2 4 6, 20
RWStructuredBuffer<uint> result : register(u0);

// The most specialized one that fits is taken.
template <class T> struct Kind { static const uint value = 0; };
template <class T, int N> struct Kind<vector<T, N> > { static const uint value = 1; };
template <int N> struct Kind<vector<int, N> > { static const uint value = 2; };
template <class T> struct Kind<vector<T, 3> > { static const uint value = 3; };
template <> struct Kind<int3> { static const uint value = 4; };

template <class T> struct Outer {
    uint plain();
    template <class U> uint generic(U) { return 1; }
    template <class U> uint declared(U);
    template <class U> struct Pair;
    struct Node;
    // It is instantiated only when it is needed, so it can hold its own class.
    struct Cursor { Outer whole; T position; };
    T value;
};
template <class T> uint Outer<T>::plain() { return 1; }
template <> uint Outer<int>::plain() { return 2; }
template <> template <class U> uint Outer<int>::generic(U) { return 2; }
template <> template <> uint Outer<float>::generic<int>(int) { return 3; }
template <class A> template <class B> uint Outer<A>::declared(B) { return 4; }
template <class A> template <class B> struct Outer<A>::Pair { uint size(); };
template <class A> template <class B> uint Outer<A>::Pair<B>::size() { return sizeof(A) + sizeof(B); }
template <class Renamed> struct Outer<Renamed>::Node { Renamed first, second; };

template <int N> struct Row {
    template <int M> Row<N + M> join(Row<M> other);
    uint cells[N];
};
template <int A> template <int B> Row<A + B> Row<A>::join(Row<B> other) { return (Row<A + B>)1; }

// A declaration is enough to come before the first use.
template <class T> uint version() { return 1; }
template <> uint version<int>();
uint early() { return version<int>(); }
template <> uint version<int>() { return 2; }

template <class T> uint defaulted(T, uint extra = 4);
template <class U> uint defaulted(U unused, uint renamed) { return renamed; }

template <class T> using Triple = vector<T, 3>;
template <class U> using Triple [[maybe_unused]] = vector<U, 3>;
template <class T> uint sum(Triple<T> v) { return v.x + v.y + v.z; }

[numthreads(1, 1, 1)]
void main() {
    result[0] = Kind<float2>::value;
    result[1] = Kind<int2>::value;
    result[2] = Kind<float3>::value;
    result[3] = Kind<int3>::value;
    result[4] = Kind<const int3>::value;

    Outer<int>::Cursor cursor;
    Outer<float> of_float;
    result[5] = cursor.whole.plain();
    result[6] = of_float.plain();
    result[7] = cursor.whole.generic(1);
    result[8] = of_float.generic(1);
    result[9] = of_float.declared(1);

    Outer<int>::Pair<double> pair;
    result[10] = pair.size();
    result[11] = sizeof(Outer<int>::Node);

    result[12] = early();
    result[13] = defaulted(1);
    result[14] = sum(uint3(1, 2, 3));

    Row<2> two;
    result[15] = sizeof(two.join((Row<3>)0)) * two.join((Row<3>)0).cells[4];
}

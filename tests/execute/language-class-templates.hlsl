// Partial specialization, member templates, aliases and members defined outside their class.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 0 3 -4 302 50 1 6765 1 3 10 1 7
// expect u0: i32 1
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

template <typename T> struct Kind { static const int value = 0; };
template <typename T, int N> struct Kind<vector<T, N> > { static const int value = N; };
template <int N> struct Kind<vector<bool, N> > { static const int value = -N; };
template <typename T, int N> struct Kind<T[N]> { static const int value = 100 * N + Kind<T>::value; };
template <> struct Kind<float2> { static const int value = 50; };

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };

template <uint N> struct Fibonacci { static const uint value = Fibonacci<N - 1>::value + Fibonacci<N - 2>::value; };
template <> struct Fibonacci<1> { static const uint value = 1; };
template <> struct Fibonacci<0> { static const uint value = 0; };

template <typename T, uint Size = 4> struct Stack {
    T items[Size];
    uint count;
    void push(T item) { items[count++] = item; }
    T pop();
    template <typename U> U topAs() { return (U)items[count - 1]; }
    template <typename U> U scaled(U factor);
    // Never called, so never checked for `T = int`.
    T broken() { return items[0].missing; }
};
template <typename Item, uint N> Item Stack<Item, N>::pop() { return items[--count]; }
template <typename T, uint Size> template <typename U> U Stack<T, Size>::scaled(U factor) { return factor * Size; }

template <typename T> struct Counted : Stack<T, 2> { uint size() { return this.count; } };
template <typename T> using Pair = vector<T, 2>;
template <typename T> T sum(Pair<T> pair) { return pair.x + pair.y; }

[numthreads(1, 1, 1)]
void main() {
    result[0] = Kind<float>::value;
    result[1] = Kind<float3>::value;
    result[2] = Kind<bool4>::value;
    result[3] = Kind<int2[3]>::value;
    result[4] = Kind<float2>::value;
    result[5] = Same<int, int>::value + 2 * Same<int, uint>::value;
    result[6] = Fibonacci<20>::value;
    Stack<int> stack = (Stack<int>)0;
    stack.push(given[2]);
    stack.push(given[3]);
    result[7] = stack.topAs<bool>();
    result[8] = stack.pop();
    result[9] = stack.scaled(2.5f);
    Counted<float> counted = (Counted<float>)0;
    counted.push(1);
    result[10] = counted.size();
    result[11] = sum(Pair<int>(given[2], 5));
    result[12] = std::is_same<Pair<int>, int2>::value;
}

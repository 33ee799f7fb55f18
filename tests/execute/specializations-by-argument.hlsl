// Partial specializations are filed under one argument. Each kind of argument must still find its own.
// run: -T cs_6_0
// expect u0: 0 1 2 3 4 5 6 7
RWStructuredBuffer<uint> result : register(u0);

struct Plain {};
template <typename T> struct Box {};

template <uint N, bool B, typename T, typename U> struct Pick { static const uint value = 0; };
template <typename T, typename U> struct Pick<1, false, T, U> { static const uint value = 1; };
template <typename T, typename U> struct Pick<65537, false, T, U> { static const uint value = 2; };
template <uint N, typename T, typename U> struct Pick<N, true, T, U> { static const uint value = 3; };
template <uint N, typename U> struct Pick<N, false, Plain, U> { static const uint value = 4; };
template <uint N, typename T, typename U> struct Pick<N, false, Box<T>, U> { static const uint value = 5; };
template <uint N, typename U> struct Pick<N, false, const Plain, U> { static const uint value = 6; };
template <typename T, typename U> struct Pick<0xffffffff, false, T, U> { static const uint value = 7; };

[numthreads(1, 1, 1)]
void main() {
    result[0] = Pick<2, false, int, int>::value;
    result[1] = Pick<1, false, int, int>::value;
    result[2] = Pick<65537, false, int, int>::value;
    result[3] = Pick<1, true, int, int>::value;
    result[4] = Pick<2, false, Plain, int>::value;
    result[5] = Pick<2, false, Box<float>, int>::value;
    result[6] = Pick<2, false, const Plain, int>::value;
    result[7] = Pick<~0u, false, int, int>::value;
}

// run: -T lib_6_6 -fsyntax-only --message-format=short
static uint huge[1 << 30];
template <uint N> struct Count { static const uint value = Count<N + 1>::value; };
static const uint endless = Count<0>::value;

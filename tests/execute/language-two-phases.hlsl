// A template binds what it can where it is defined, and the rest in each instance.
// run: -T cs_6_0
// expect u0: 12 1 0 2, 3 3 1 7, 12 1 2 1, 12
RWStructuredBuffer<uint> result : register(u0);

static const uint rank = 1;
uint level() { return 1; }
struct Ranked {
    static const uint rank = 2;
    uint level() { return 2; }
};
template <class T> struct Typed { using rank = T; };

// Only `this.` or a qualifier looks into a base that depends on a parameter.
template <class Base> struct OverAny : Base {
    uint inside() { return rank * 10 + this.rank; }
    uint outside();
};
template <class Other> uint OverAny<Other>::outside() { return level(); }
template <class T> struct OverTyped : Typed<T> { uint less() { return (rank) - 1; } };
template <class T> struct OverKnown : Ranked {
    using Ranked::level;
    uint level(uint given) { return given; }
    uint get() { return level(rank); }
};

static const uint step = 3;
struct Limits { static const uint most = 1; };
template <class T> struct Wrapped { static const uint size = 7; };
namespace later {
template <class T> uint stepped() { return step; }
template <uint N = step> struct Defaulted { static const uint value = N; };
template <class T> uint most() { return Limits::most; }
template <class T> using Wrapped = Wrapped<T>;
static const uint step = 30;
struct Limits { static const uint most = 10; };
}

// A later function is found only through an argument that depends on a parameter.
struct Token { uint id; };
namespace apart { struct Key { uint id; }; }
template <class T> uint code(T) { return 1; }
uint pair(Token, float) { return 1; }
template <class T> uint code_of(T value) { return code(value); }
template <class T> uint pairs(T value) {
    Token token = { 0 };
    return pair(token, 1) * 10 + pair(token, value);
}
uint pair(Token, int) { return 2; }
uint code(int) { return 2; }
uint code(Token) { return 2; }
uint code(apart::Key) { return 2; }

// Nothing here is a constant until there is an instance.
template <uint N> uint local_types() {
    const uint twice = N * 2;
    struct Row { uint cells[twice]; uint length() { return twice; } };
    enum Named { First = N, Second };
    static uint count = Second;
    [unroll(N)] for (uint i = 0; i < 2; ++i) ++count;
    switch (count) { case N: case N + 1: return 0; }
    Row row;
    return row.length() + count;
}

[numthreads(1, 1, 1)]
void main() {
    OverAny<Ranked> any_base;
    OverTyped<int> typed;
    OverKnown<int> known;
    result[0] = any_base.inside();
    result[1] = any_base.outside();
    result[2] = typed.less();
    result[3] = known.get();

    result[4] = later::stepped<int>();
    result[5] = later::Defaulted<>::value;
    result[6] = later::most<int>();
    result[7] = later::Wrapped<int>::size;

    result[8] = pairs(1);
    result[9] = code_of(1);
    result[10] = code_of((Token)0);
    result[11] = code_of((apart::Key)0);

    result[12] = local_types<3>();
}

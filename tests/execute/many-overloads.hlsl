// Past a few dozen, overloads are chosen through an index. It must find all that can take a call.
// run: -T cs_6_6
// expect u0: 13 27 13 100 200 300 400 500 600 700 800 45 900 1000 1100 1200
RWStructuredBuffer<uint> result : register(u0);

#define ONE(n) struct S##n { uint a; }; uint f(S##n s) { return n; }
#define TEN(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4) ONE(n##5) ONE(n##6) ONE(n##7) ONE(n##8) ONE(n##9)
TEN(1) TEN(2) TEN(3) TEN(4)

struct Derived : S13 {};
struct Late { uint a; };
struct Base { uint a; };
struct Written : Base {};
struct Both { uint a; };
enum Color { Red };
template <typename T> struct Box { T a; };
struct Boxed : Box<int> {};

uint f(Late late);
uint f(float x) { return 100; }
uint f(Color color) { return 200; }
template <typename T> uint f(Box<T> box) { return 300; }
uint f(S10 first, S11 second) { return 400; }
uint f(S10 first, S12 second) { return 500; }
uint f(uint2 first, uint2 second, S14 third = (S14)0) { return 600; }
uint f(out Written written) { written.a = 1; return 700; }
uint f(Late late) { return 800; }
uint f(inout Both both) { return 900; }
uint f(RWStructuredBuffer<uint> buffer) { return 1000; }

namespace other {
struct Own { uint a; };
uint f(Own own) { return 1100; }
}

struct Methods {
#undef ONE
#define ONE(n) uint f(S##n s) { return n; }
    TEN(1) TEN(2) TEN(3) TEN(4)
    uint f(Late late) { return 1200; }
};

[numthreads(1, 1, 1)]
void main() {
    Base base;
    Both both = {1};
    Methods methods;
    result[0] = f((S13)0);
    result[1] = f((S27)0);
    result[2] = f((Derived)0);
    result[3] = f(1.5f);
    result[4] = f(Red);
    result[5] = f((Boxed)0);
    result[6] = f((S10)0, (S11)0);
    result[7] = f((S10)0, (S12)0);
    result[8] = f(1, 2);
    result[9] = f(base);
    result[10] = f((Late)0);
    result[11] = methods.f((S45)0);
    result[12] = f(both);
    result[13] = f(result);
    result[14] = f((other::Own)0);
    result[15] = methods.f((Late)0);
}

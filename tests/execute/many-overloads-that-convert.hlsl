// Among many overloads, one that needs no conversion is looked for first. Without one, the others are still tried.
// run: -T cs_6_6 -HV 2018
// expect u0: 13 27 131 243 1 2 3 4 5 6 7 8
RWStructuredBuffer<uint> result : register(u0);

#define ONE(n) \
    struct Named##n { uint a[n]; }; \
    typedef struct { float a[n]; } Unnamed##n; \
    uint f(Named##n s) { return n; } \
    uint f(Unnamed##n s) { return 100 + n; } \
    uint f(int values[n]); \
    uint f(int values[n]) { return 200 + n; }
#define TEN(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4) ONE(n##5) ONE(n##6) ONE(n##7) ONE(n##8) ONE(n##9)
TEN(1) TEN(2) TEN(3) TEN(4)

struct Pair { int a, b; };
struct Other { int a, b; };

uint f(Pair pair) { return 1; }
uint f(float3 x) { return 2; }
uint f(int values[2][4]) { return 3; }
uint f(int values[6]) { return 4; }
uint f(Named10 first, uint second, uint third = 0) { return 5; }

namespace first { uint f(bool x, bool y) { return 6; } uint g(uint x) { return 1; } }
namespace second { uint g(float x) { return 2; } }
using first::f;
using first::f;
using namespace first;
using namespace second;
// The same lookup gives more once a namespace has gained an overload.
uint before() { return g(1u) + 3 * g(1.5); }
namespace second { uint g(uint2 x) { return 8; } }
uint after() { return g(uint2(1, 2)); }

[numthreads(1, 1, 1)]
void main() {
    result[0] = f((Named13)0);
    result[1] = f((Named27)0);
    result[2] = f((Unnamed31)0);
    result[3] = f((int[43])0);
    result[4] = f((Other)0);
    result[5] = f(uint4(1, 2, 3, 4));
    result[6] = f((int[2][4])0);
    result[7] = f((int[6])0);
    result[8] = f((Named10)0, 1);
    result[9] = f(true, false);
    result[10] = before();
    result[11] = after();
}

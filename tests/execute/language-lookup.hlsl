// Names bind as in C++.
// run: -T cs_6_0
// expect u0: 16 15 2 2 3 1, 1 2 3 4, 3 2 1 2
RWStructuredBuffer<uint> result : register(u0);

namespace tables {
static const uint Size = 4;
struct Bias { uint value; };
uint pick(int) { return 1; }
}

// What `using namespace` brings in appears in the file's scope, so `effects` hides it.
namespace effects {
static const uint Size = 16;
static const uint Bias = 16;
uint pick(float) { return 2; }
namespace bloom {
using namespace tables;
uint size() { return Size; }
uint biased() { return (Bias) - 1; }
uint picked() { return pick(1); }
}
}

// A qualified name stops at the first namespace that has it.
namespace near { using namespace tables; static const uint Size = 2; }
namespace far { using namespace near; }

// A directive also covers what its namespace gains later, but a using-declaration does not.
namespace growing { uint half_of(float) { return 1; } }
using growing::half_of;
namespace grown {}
using namespace grown;
namespace grown { template <class T> struct Box { static const uint size = 3; }; }
namespace growing { uint half_of(int) { return 2; } }

// Arguments bring the namespaces of their bases, template arguments and elements. Vectors are the file's.
namespace shapes {
struct Circle { uint radius; };
uint by_base(Circle) { return 1; }
template <class T> uint by_argument(T) { return 2; }
uint by_element(Circle[2]) { return 3; }
uint by_vector(float) { return 0; }
}
struct Disc : shapes::Circle {};
template <class T> struct Holder { T held; };
uint by_vector(float2) { return 4; }
namespace shapes { uint of_vector() { return by_vector(float2(1, 2)); } }

struct Base {
    uint tag;
    uint kind(int) { return 1; }
    uint kind(float) { return 2; }
};
struct Derived : Base {
    struct { uint tag; };
    using Base::kind;
    uint kind(int) { return 3; }
};

[numthreads(1, 1, 1)]
void main() {
    result[0] = effects::bloom::size();
    result[1] = effects::bloom::biased();
    result[2] = effects::bloom::picked();
    result[3] = far::Size;
    Box<int> box;
    result[4] = box.size;
    result[5] = half_of(1);

    shapes::Circle circles[2] = { 1, 2 };
    result[6] = by_base((Disc)0);
    result[7] = by_argument((Holder<shapes::Circle>)0);
    result[8] = by_element(circles);
    result[9] = shapes::of_vector();

    Derived derived = { 1, 2 };
    result[10] = derived.kind(1);
    result[11] = derived.kind(1.0f);
    result[12] = derived.Base::kind(1);
    result[13] = derived.tag;
}

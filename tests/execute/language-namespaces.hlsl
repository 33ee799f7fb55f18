// Namespaces, `using`, typedefs and lookup by argument.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 21 5 32 26 3 2
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

static const int value = 1;
int scale(int x) { return x * 2; }
namespace outer {
    static const int value = 2;
    struct Tag { int x; };
    int open(Tag tag) { return tag.x + value; }
    int defined();
    namespace inner {
        int values() { return 10 * value + ::value; }
        int scale(int2 v) { return v.x * v.y; }
    }
}
namespace outer { typedef int Row[2]; }
int outer::defined() { return value + 30; }
using namespace outer::inner;
using Alias = outer::Tag;

[numthreads(1, 1, 1)]
void main() {
    result[0] = values();
    Alias tag = {given[3]};
    result[1] = open(tag);
    result[2] = outer::defined();
    result[3] = scale(given[3]) + scale(int2(4, 5));
    outer::Row rows[2] = {1, 2, 3, 4};
    result[4] = rows[given[1]][0];
    using outer::value;
    result[5] = value;
}

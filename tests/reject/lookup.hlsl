// run: -T lib_6_6 -fsyntax-only --message-format=short
namespace a { static const int size = 1; struct Shape {}; int make(); }
namespace b { static const int size = 2; struct Shape {}; static const int make = 0; }
namespace both { using namespace a; using namespace b; }
static const int taken = both::size;
namespace clash { static const int size = 3; using a::size; }
void ambiguous() {
    using namespace both;
    Shape shape;
    make();
}

struct Base { int field; };
template <class T> struct Derived : T { int get() { return field; } };
template <class T> int early(T value) { return late(value); }
int late(int);
int use() { return early(1); }

// Bases, interfaces, methods and static members.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 9 1001 105 16 8 27
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

interface Shape { int area(); };
struct Base {
    int id;
    static int made;
    static const int sides = 4;
    int name() { return id; }
    void rename(int to) { id = to + later(); }
    int later() { return 100; }
    static int count() { return ++made; }
};
int Base::made = 10;
class Square : Base, Shape {
    int side;
    int area() { return side * side; }
    int name() { return 1000 + Base::name(); }
    Square grown() { Square copy = this; copy.side += 1; return copy; }
};
int idOf(Base base) { return base.id; }

[numthreads(1, 1, 1)]
void main() {
    Square square = {given[1], given[3]};
    result[0] = square.area();
    result[1] = square.name();
    square.rename(5);
    result[2] = idOf(square);
    result[3] = square.grown().area();
    ((Base)square).id = 8;
    result[4] = square.Base::name();
    result[5] = Base::count() + square.count() + Square::sides;
}

// A copy of elements that nothing has written stores nothing, and the written ones still arrive.
// run: -T cs_6_0
// check-not: store i32 0,
// given t0: 3 5 6 7
// expect u0: 7 42 5 6
StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> result : register(u0);

template<uint N> struct Stack {
    uint items[N];
    uint size;
    static Stack empty() { Stack stack; stack.size = 0; return stack; }
    static Stack of(uint first) { Stack stack; stack.items[0] = first; stack.size = 1; return stack; }
    void push_given() { for (uint i = 1; i <= given[0]; i++) items[size++] = given[i]; }
};

[numthreads(1, 1, 1)]
void main() {
    Stack<1000> large = Stack<1000>::empty();
    large.push_given();
    result[0] = large.items[large.size - 1];

    Stack<32> started = Stack<32>::of(42);
    started.push_given();
    result[1] = started.items[started.size - 4];
    result[2] = started.items[started.size - 3];

    Stack<3> small = Stack<3>::empty();
    small.push_given();
    result[3] = small.items[small.size - 2];
}

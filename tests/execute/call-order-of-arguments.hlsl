// Streams of random numbers and of packed data depend on the order of evaluation, which is DXC's.
// run: -T cs_6_0
// expect u0: 321 123 123, 7, 101, 8, 5
RWStructuredBuffer<uint> result : register(u0);

struct Box { uint value; };
static uint counter;

uint next() { return ++counter; }
Box next_box() { Box box = {next()}; return box; }
uint bump(inout Box box) { return ++box.value; }
uint digits(uint a, uint b, uint c) { return 100 * a + 10 * b + c; }
uint digits(Box a, Box b, uint c) { return digits(a.value, b.value, c); }

[numthreads(1, 1, 1)]
void main() {
    result[0] = digits(next(), next(), next());
    counter = 0;
    result[1] = dot(uint3(next(), next(), next()), uint3(100, 10, 1));
    counter = 0;
    result[2] = digits(next_box(), next_box(), next());
    counter = 0;
    result[3] = mad(next(), next(), next());

    Box box = {0}, other = {0};
    result[4] = digits(box, other, bump(box));

    counter = 0;
    uint table[3][3] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    result[5] = table[next()][next()];

    counter = 0;
    Box boxes[3] = {3, 4, 5};
    boxes[next()] = boxes[next()];
    result[6] = boxes[1].value;
}

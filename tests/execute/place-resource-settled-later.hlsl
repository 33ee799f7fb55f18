// A variable may hold either of two resources, if the conditions around each use settle which.
// run: -T cs_6_0
// given t0: 1 2 0
// expect u0: 0 0 3 4 0
// expect u1: 1 2 0 0 5
StructuredBuffer<uint> modes : register(t0);
RWStructuredBuffer<uint> front : register(u0);
RWStructuredBuffer<uint> back : register(u1);

bool find(uint mode, out RWStructuredBuffer<uint> found) {
    found = front;
    if (mode < 2)
        return false;
    found = back;
    return true;
}

[numthreads(1, 1, 1)]
void main() {
    uint one = modes[0], two = modes[1], zero = modes[2];
    RWStructuredBuffer<uint> to = front;
    if (one)
        to = back;
    if (one)
        to[0] = 1;
    if (find(two, to))
        to[1] = 2;
    to = front;
    if (zero > 4)
        to = back;
    if (zero == 0)
        to[2] = 3;
    switch (two) {
    case 2: to = front; break;
    default: to = back;
    }
    if (two == 2)
        to[3] = 4;
    to = back;
    if (zero)
        to = front;
    if (!zero && one)
        to[4] = 5;
}

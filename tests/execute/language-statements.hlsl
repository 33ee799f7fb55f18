// Conditions that declare, labels in blocks, and types inside functions.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 11 10 1100 1000 18 19 7
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

int classify(int x) {
    int steps = 0;
    switch (x) {
        int scratch;
    case 0: {
        steps += 1;
    case 1:
        steps += 10;
    }
        break;
    default:
        scratch = 100;
        steps = scratch;
    case -2:
        steps += 1000;
    }
    return steps;
}

[numthreads(1, 1, 1)]
void main() {
    result[0] = classify(given[0]);
    result[1] = classify(given[1]);
    result[2] = classify(given[2]);
    result[3] = classify(-given[2]);
    int left = given[3], sum = 0;
    while (int step = left--) sum ^= step << step;
    result[4] = sum;
    if (int zero = given[0]) sum = -1; else sum += zero + 1;
    result[5] = sum;
    const int length = 2;
    struct Local { int values[length]; int total() { return values[0] + values[1]; } };
    Local local = {given[2], 5};
    result[6] = local.total();
}

// Which overload a call takes, and default arguments.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 1 2 1 2 3 2 12 121 203 303 3
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

int f(int x) { return 1; }
int f(float x) { return 2; }
int f(float3 x) { return 3; }
int g(uint x) { return 1; }
int g(int2 x) { return 2; }
int h(float x) { return 1; }
int h(float2 x) { return 2; }
static int next = 0;
int defaults(int a, int b = 20, int c = ++next);
int defaults(int a, int b, int c) { return a + b + 100 * c; }
int max(int a, int b, int c) { return max(max(a, b), c); }

[numthreads(1, 1, 1)]
void main() {
    result[0] = f(1);
    result[1] = f(1.0);
    result[2] = f(1u);
    result[3] = f((half)1);
    result[4] = f(int3(1, 2, 3));
    // A splat is cheaper than a change of sign.
    result[5] = g(given[1]);
    result[6] = h(float2(1, 2)) + 10 * h(given[1]);
    result[7] = defaults(1);
    result[8] = defaults(1, 2);
    result[9] = defaults(1, 2, 3);
    result[10] = max(1, given[3], 2);
}

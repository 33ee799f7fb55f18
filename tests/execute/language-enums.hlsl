// Plain and scoped enums.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 5 6 1 1 10 6 12 20
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

enum Flags { None, Red = 1 << 1, Green = Red << 1, Blue, Top = 0x80000000 };
enum class Side : int { Left = -1, Right = 1 };
struct Light { enum Kind { Spot = 5, Area }; Kind kind; };
int describe(Flags flags) { return 1; }
int describe(Side side) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    result[0] = Blue;
    Flags both = Red | Green;
    result[1] = both;
    result[2] = Top > Blue;
    // Beside another type, an enum is an `int`.
    result[3] = None - given[1] < 0;
    Side side = (Side)(given[0] - 1);
    switch (side) {
    case Side::Left:
        result[4] = 10;
        break;
    case Side::Right:
        break;
    }
    Light light = {Light::Area};
    result[5] = light.kind;
    result[6] = 10 * describe(Red) + describe(side);
    int lengths[Blue];
    result[7] = sizeof(lengths);
}

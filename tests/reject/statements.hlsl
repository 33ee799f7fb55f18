// run: -T lib_6_6 -fsyntax-only --message-format=short
int f(int x, float2 v) {
    if (v) {}
    break;
    continue;
    case 1:;
    switch (x) { case 1: case 1: case x: default: default: break; }
    for (int i = 0; i < 2; ++i) { int i; }
    return;
}
void g() { return 1; }
int h(int x) {
    if (x) return 1;
}
// These always return.
enum Side { Left, Right };
int covered(Side side) { switch (side) { case Left: return 0; case Right: return 1; } }
int endless() { while (true) { return 1; } }

// An enum is reflected as its underlying type.
// run: -T ps_6_0
// check: uint plain;
// check-not: uint scoped;
// check: int scoped;
// check-not: uint negative;
// check: int negative;
// check: uint stated;
enum Plain { zero };
enum class Scoped { zero };
enum Negative { below = -1 };
enum class Stated : uint { zero };
cbuffer Modes { Plain plain; Scoped scoped; Negative negative; Stated stated; };

uint4 main() : SV_Target { return uint4(plain, (uint)scoped, negative, (uint)stated); }

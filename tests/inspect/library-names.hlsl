// Exported and external functions have the names and the parameters that DXC gives them.
// run: -T lib_6_3
// check: define ...@"\01?scale@@YA?AV?$vector@M$02@@V1@AIAMAIAV1@@Z"(<3 x float>
// check: define void @"\01?pass@inner@outer@@YA?AUItem@12@U312@U312@1@Z"(%"struct.outer::inner::Item"*
// check: define ...@"\01?pick@@YA?AW4Mode@@Y112_NY0BA@$$CAI@Z"([2 x [3 x i32]]*
// check: declare float @"\01?weigh@Shape@@QAAMU?$Box@M$0BE@@@@Z"(%struct.Shape*
// check: define void @fill()
// check-not: hidden@@
// run: -T lib_6_3 -exports first,second=hidden;paint=fill
// check: define float @"\01?first@@YAMM@Z"(float
// check: define float @"\01?second@@YAMM@Z"(float
// check: define void @paint()
// check-not: scale@@
// run: -T lib_6_3 -default-linkage external
// check: define float @"\01?hidden@@YAMM@Z"(float
// run: -T lib_6_3 -export-shaders-only
// check: define void @fill()
// check-not: scale@@

enum Mode { Off, On };
template <typename T, int N> struct Box { T items[N]; };
struct Shape { float size; float weigh(Box<float, 20> box); };

RWStructuredBuffer<float> results : register(u0);

float hidden(float value) { return value * 2; }

export float3 scale(float3 value, inout float factor, out float3 copy) {
    copy = value;
    return value * hidden(factor++);
}

namespace outer { namespace inner {
struct Item { int id; };
export Item pass(Item first, inout Item second, out Item third) { third = second; return first; }
} }

export Mode pick(bool flags[2][3], inout uint counts[16]) { return flags[1][counts[0]++] ? On : Off; }

[shader("compute")]
[numthreads(1, 1, 1)]
void fill() {
    Shape shape = { results[0] };
    results[1] = shape.weigh((Box<float, 20>)results[2]);
}

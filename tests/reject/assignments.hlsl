// run: -T lib_6_6 -fsyntax-only --message-format=short
float uniformValue;
StructuredBuffer<float> source;
struct A { float x; void set() const { x = 1; } };
ConstantBuffer<A> constants;
void write(out float x) { x = 0; }
void shared_only(groupshared float x) {}
void f(float3 v, const float fixed) {
    uniformValue = 1;
    fixed = 1;
    source[0] = 1;
    constants.x = 1;
    v.xx = 1;
    (v + v).x = 1;
    write(fixed);
    write(v);
    shared_only(v.x);
    sincos(1, v.x, 2);
}

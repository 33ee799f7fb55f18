// A function that stays a call may end the shader, so it gets the payload itself, or its member, and no copy.
// run: -T lib_6_3
// check: call void @"\01?fade@@
// check-not: alloca
struct Inner { float light; };
struct Payload { uint depth; Inner inner; };

void fade(inout Inner inner);
void finish(inout Payload payload);

[shader("anyhit")]
void any_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    fade(payload.inner);
    finish(payload);
}

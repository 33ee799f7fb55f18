// What a helper has written to parts of a payload lasts, although the shader ends before the helper returns.
// run: -T lib_6_3
// dispatch: 5
// given t0: f32 0 0 1, 4 0 1, 0 4 1
// expect u0: f32 11 2 3 4, 1 22 3 4, 1 2 7 4, 11 2 3 14, 1 2 3 4

RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float4> results : register(u0);

struct Payload { float first; float2 pair; int whole; uint way; };

[shader("raygeneration")]
void generate() {
    uint index = DispatchRaysIndex().x;
    RayDesc ray = { float3(1, 2, 0), 0, float3(0, 0, 1), 10 };
    Payload payload = { 1, 2, 3, 4, index };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
    results[index] = float4(payload.first, payload.pair, payload.whole);
}

void raise(inout float value, float by) {
    value += by;
    IgnoreHit();
}

void accept(out float value) {
    value = 7;
    AcceptHitAndEndSearch();
}

void raise_both(inout float first, inout float converted) {
    converted += 10;
    raise(first, 10);
}

void give_up(out float converted, bool is_early) {
    if (is_early)
        IgnoreHit();
    converted = 99;
}

[shader("anyhit")]
void any_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    switch (payload.way) {
    case 0: raise(payload.first, 10); break;
    case 1: raise(payload.pair.x, 20); break;
    case 2: accept(payload.pair[payload.way - 1]); break;
    case 3: raise_both(payload.first, payload.whole); break;
    default: give_up(payload.whole, payload.way == 4);
    }
}

[shader("closesthit")]
void closest_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {}

[shader("miss")]
void miss(inout Payload payload) {}

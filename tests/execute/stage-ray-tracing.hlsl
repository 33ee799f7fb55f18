// One ray hits, one misses, and one's hit is ignored from a helper, after it has written the payload.
// run: -T lib_6_3
// dispatch: 3
// given t0: f32 0 0 1, 4 0 1, 0 4 1
// expect u0: f32 1 0.25 0.5 2, 0 -1 -1 3, 1 -1 -1 3
// tolerance: 1e-5

RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float4> results : register(u0);

struct Payload { bool was_offered; float2 barycentrics; float2x2 marks; float mark; };

[shader("raygeneration")]
void generate() {
    uint index = DispatchRaysIndex().x;
    RayDesc ray = { float3(index == 1 ? 9 : 1, 2, 0), 0, float3(0, 0, 1), 10 };
    Payload payload = { false, -1, -1, 1, 2, 3, 4, index };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
    results[index] = float4(payload.was_offered, payload.barycentrics, payload.mark);
}

void offer(inout Payload payload) {
    payload.was_offered = true;
    if (payload.mark == 2)
        IgnoreHit();
}

[shader("anyhit")]
void any_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) { offer(payload); }

[shader("closesthit")]
void closest_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.barycentrics = hit.barycentrics;
    payload.mark = payload.marks._m01;
}

[shader("miss")]
void miss(inout Payload payload) { payload.mark = payload.marks._m10; }

// The vectors of a payload are loaded and stored whole, but a store of some components leaves the others.
// run: -T lib_6_3
// check: store <3 x float>
// check: load <3 x float>
// dispatch: 2
// given t0: f32 0 0 1, 4 0 1, 0 4 1
// expect u0: f32 3 2 1 9 5 8 7, 6 6 6 9 4 5 6
RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float> results : register(u0);

struct Payload { float3 colour; float mark; float3 rest; };

[shader("raygeneration")]
void generate() {
    uint index = DispatchRaysIndex().x;
    RayDesc ray = { float3(1 + 100 * index, 2, 0), 0, float3(0, 0, 1), 10 };
    Payload payload = { 1, 2, 3, 9, 4, 5, 6 };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
    float all[7] = (float[7])payload;
    [unroll] for (uint i = 0; i < 7; i++) results[7 * index + i] = all[i];
}

[shader("closesthit")]
void closest_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.colour = payload.colour.zyx;
    payload.rest.yz = float2(8, 7);
    payload.rest.x += 1;
}

[shader("miss")]
void miss(inout Payload payload) { payload.colour = payload.rest.z; }

// A query that turns down the nearer of two triangles.
// run: -T cs_6_5
// tolerance: 1e-5
// given t0: f32 0 0 1, 1 0 1, 0 1 1, 0 0 3, 1 0 3, 0 1 3
// expect u0: f32 1 3 1 0.5, 0.25 0.5 0.25 0.5, 1 0 0 1
RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float4> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = {float3(0.25, 0.5, 0), 0.5, float3(0, 0, 1), 10};
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    while (query.Proceed()) {
        if (query.CandidateTriangleRayT() > 2) query.CommitNonOpaqueTriangleHit();
    }
    result[0] = float4(query.CommittedStatus(), query.CommittedRayT(), query.CommittedPrimitiveIndex(), query.RayTMin());
    result[1] = float4(query.CommittedTriangleBarycentrics(), query.WorldRayOrigin().xy);
    result[2] = float4(query.CommittedObjectToWorld4x3()[0], query.CommittedWorldToObject3x4()._33);
}

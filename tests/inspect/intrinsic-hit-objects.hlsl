// run: -T lib_6_9
// check: @dx.op.hitObject_TraceRay.struct.Payload(i32 262,
// check: @dx.op.hitObject_MakeMiss(i32 265, i32 0, i32 2,
// check: @dx.op.hitObject_SetShaderTableIndex(i32 287, ...i32 7)
// check: @dx.op.maybeReorderThread(i32 268, ...i32 undef, i32 0)
// check: @dx.op.maybeReorderThread(i32 268, ...i32 5, i32 3)
// check: @dx.op.hitObject_StateMatrix.f32(i32 279, ...i32 1, i32 3)
// check: @dx.op.hitObject_Attributes.struct.BuiltInTriangleIntersectionAttributes(i32 289,
// check: @dx.op.hitObject_Invoke.struct.Payload(i32 267,
// check: @dx.op.allocateRayQuery2(i32 258, i32 1024, i32 1)
// check: @dx.op.hitObject_FromRayQuery(i32 263,
struct [raypayload] Payload {
    float shade : read(caller, closesthit, miss) : write(caller, closesthit, miss);
};
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> result;

[shader("raygeneration")]
void main() {
    RayDesc ray = {float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 10};
    Payload payload = {0};
    dx::HitObject hit = dx::HitObject::TraceRay(scene, 0, 0xff, 0, 1, 0, ray, payload);
    if (hit.IsNop()) hit = dx::HitObject::MakeMiss(0, 2, ray);
    hit.SetShaderTableIndex(7);
    dx::MaybeReorderThread(hit);
    dx::MaybeReorderThread(5, 3);
    BuiltInTriangleIntersectionAttributes attributes;
    hit.GetAttributes(attributes);
    dx::HitObject::Invoke(hit, payload);

    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(scene, 0, 0xff, ray);
    query.Proceed();
    result[0] = payload.shade + attributes.barycentrics.y + hit.GetObjectToWorld4x3()[3][1];
    result[1] = dx::HitObject::FromRayQuery(query).GetRayTCurrent();
}

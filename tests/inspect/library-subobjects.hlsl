// Subobjects and payload qualifiers reach the library.
// run: -T lib_6_7
// check: ; StateObjectConfig config = { STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS };
// check: ; SubobjectToExportsAssociation association = { "local", { "hit", "miss" } };
// check: ; RaytracingShaderConfig sizes = { MaxPayloadSizeInBytes = 20, MaxAttributeSizeInBytes = 8 };
// check: ; HitGroup group = { HitGroupType = Triangle, Anyhit = "", Closesthit = "hit", Intersection = "" };
// check: !dx.dxrPayloadAnnotations
// check: = !{i32 0, i32 545}
// check: = !{i32 0, i32 18}

struct [raypayload] Payload {
    float4 color : write(closesthit, miss) : read(caller);
    uint depth : write(caller) : read(closesthit);
};

static const uint payload_size = 5 * 4;

StateObjectConfig config = { STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS };
LocalRootSignature local = { "RootConstants(num32BitConstants = 1, b0)" };
SubobjectToExportsAssociation association = { "local", "hit;miss" };
RaytracingShaderConfig sizes = { payload_size, 8 };
TriangleHitGroup group = { "", "hit" };

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) { payload.color = payload.depth; }

[shader("miss")]
void miss(inout Payload payload) { payload.color = 0; }

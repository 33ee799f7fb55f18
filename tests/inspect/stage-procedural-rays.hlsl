// Intersection and callable shaders, and a resource that is coherent across a reordering.
// run: -T lib_6_9
// check: define void @"\01?sphere@@YAXXZ"()
// check: @dx.op.reportHit.struct.Surface(i32 158, float 2.000000e+00, i32 7, %struct.Surface*
// check: define void @"\01?shade@@YAXUSurface@@@Z"(%struct.Surface*
// check: @dx.op.callShader.struct.Surface(i32 159, i32 3, %struct.Surface*
// check: @dx.op.annotateHandle(i32 216, ..., %dx.types.ResourceProperties { i32 69644, i32 4 })
struct Surface { float3 normal; };

reordercoherent RWStructuredBuffer<float> result;

[shader("intersection")]
void sphere() {
    Surface surface = { ObjectRayDirection() };
    ReportHit(2, 7, surface);
}

[shader("callable")]
void shade(inout Surface surface) { surface.normal = -surface.normal; }

[shader("raygeneration")]
void generate() {
    Surface surface = { 0, 1, 0 };
    CallShader(3, surface);
    result[0] = surface.normal.y;
}

// A groupshared payload reaches the mesh shader, whose threads each write some of the outputs.
// run: -T as_6_5 -E amplification
// run: -T ms_6_5 -E mesh
// run: -T ps_6_5 -E pixel
// expect target: f32 5 6 3 2

struct Payload { uint count; float2 values; float2x2 factors; };
struct Vertex { float4 position : SV_Position; nointerpolation float2 values : VALUES; };
struct Primitive { uint count : COUNT; float factor : FACTOR; };

groupshared Payload payload;

[numthreads(2, 1, 1)]
void amplification(uint thread : SV_GroupIndex) {
    if (thread == 0) {
        payload.count = 0;
        payload.factors = float2x2(1, 2, 3, 4);
    }
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(payload.count, thread + 1);
    payload.values[thread] = 5 + thread;
    GroupMemoryBarrierWithGroupSync();
    DispatchMesh(1, 1, 1, payload);
}

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint thread : SV_GroupThreadID, in payload Payload input, out vertices Vertex corners[3],
          out indices uint3 triangles[1], out primitives Primitive faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[thread].position = float4(thread == 2 ? 3 : -1, thread == 1 ? 3 : -1, 0, 1);
    corners[thread].values[thread % 2] = input.values[thread % 2];
    corners[thread].values[1 - thread % 2] = input.values[1 - thread % 2];
    if (thread == 1) {
        triangles[0] = uint3(0, 1, 2);
        faces[0].count = input.count;
        faces[0].factor = input.factors[0][thread];
    }
}

float4 pixel(Vertex vertex, nointerpolation Primitive face) : SV_Target {
    return float4(vertex.values, face.count, face.factor);
}

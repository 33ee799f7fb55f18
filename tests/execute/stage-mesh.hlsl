// A groupshared payload reaches the mesh shader, whose threads each write some of the outputs.
// run: -T as_6_5 -E amplification
// run: -T ms_6_5 -E mesh
// run: -T ps_6_5 -E pixel
// expect target: f32 25 26 23 24

struct Payload { uint count; float2 values; float2x2 factors; };
struct Vertex { float4 position : SV_Position; nointerpolation float4 values : VALUES; };
struct Primitive { uint id : SV_PrimitiveID; };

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

// The second triangle covers the first.
[outputtopology("triangle")]
[numthreads(6, 1, 1)]
void mesh(uint thread : SV_GroupThreadID, in payload Payload input, out vertices Vertex corners[6],
          out indices uint3 triangles[2], out primitives Primitive faces[2]) {
    SetMeshOutputCounts(6, 2);
    corners[thread].position = float4(thread % 3 == 2 ? 3 : -1, thread % 3 == 1 ? 3 : -1, 0, 1);
    corners[thread].values.xy = input.values;
    corners[thread].values.zw = float2(input.count, input.factors[thread / 3][1]);
    if (thread < 2) {
        triangles[thread] = 3 * thread + uint3(0, 1, 2);
        faces[thread].id = 10 * (thread + 1);
    }
}

float4 pixel(Vertex vertex, Primitive face) : SV_Target { return vertex.values + face.id; }

// A payload that is a member of a groupshared struct is a variable of its own.
// run: -T as_6_5 -E amplification
// check: dispatchMesh... addrspace(3)* @shared_state
// check-not: dispatchMesh... getelementptr
// run: -T ms_6_5 -E mesh
// run: -T ps_6_5 -E pixel
// expect u0: 3 5 6
// expect target: f32 1 1 1 1

struct Payload { uint total; uint values[2]; };
struct Work { uint groups; Payload payload; };
struct State { uint first; Work work; };
struct Vertex { float4 position : SV_Position; };

groupshared State shared_state;
RWStructuredBuffer<uint> result : register(u0);

[numthreads(2, 1, 1)]
void amplification(uint thread : SV_GroupIndex) {
    if (thread == 0) {
        shared_state = (State)0;
        shared_state.first = 5;
    }
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(shared_state.work.payload.total, thread + 1);
    InterlockedMax(shared_state.work.groups, thread);
    shared_state.work.payload.values[thread] = shared_state.first + thread;
    GroupMemoryBarrierWithGroupSync();
    DispatchMesh(shared_state.work.groups, 1, 1, shared_state.work.payload);
}

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint thread : SV_GroupThreadID, in payload Payload input, out vertices Vertex corners[3],
          out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    corners[thread].position = float4(thread == 2 ? 3 : -1, thread == 1 ? 3 : -1, 0, 1);
    triangles[0] = uint3(0, 1, 2);
    result[thread] = thread == 0 ? input.total : input.values[thread - 1];
}

float4 pixel() : SV_Target { return 1; }

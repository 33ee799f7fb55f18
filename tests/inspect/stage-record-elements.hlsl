// A field of an element, in an array whose stride LLVM turns into a shift, stays that field.
// run: -T lib_6_8 -disable-payload-qualifiers
// check: getelementptr %struct.Hits, %struct.Hits* %0, i32 0, i32 2, i32 %..., i32 1
// check: getelementptr %struct.Items.0, %struct.Items.0 addrspace(6)* %..., i32 0, i32 1, i32 %..., i32 1
// check-not: = bitcast
struct Hit {
    float4 corners[3];
    float distance;
};
struct Hits {
    uint3 keys[3];
    int2 cells[2][3];
    Hit list[2];
};
struct Item {
    float3 position;
    float size;
};
struct Items {
    uint count;
    Item list[3];
    uint rest[4];
};
uint index;

[shader("miss")]
void miss(inout Hits hits) {
    hits.list[index % 2].distance = hits.keys[2][index % 3];
}

[shader("node")] [NodeLaunch("thread")]
void node(RWThreadNodeInputRecord<Items> items) {
    items.Get().list[0].position[2] = items.Get().list[index % 3].size;
}

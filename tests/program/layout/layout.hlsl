// Buffers whose layouts are awkward for Rust. main.rs has their offsets.
struct Wide { double big; float small; };
struct Particle { half mass; double age; uint kind : 3; uint flags : 5; };

cbuffer Scene : register(b2, space1) {
    bool type;
    float2 offsets[3];
    float inTheTail;
    float3x2 columns;
    row_major float3x2 rows;
    Wide wide[2];
    int16_t3 shorts;
    float4 many[40];
};
cbuffer Placed { float later : packoffset(c1.y); uint earlier : packoffset(c0.z); };
RWStructuredBuffer<Particle> particles[] : register(u0, space2);

[numthreads(8, 4, 1)]
void main() { particles[earlier][0].age = inTheTail + later; }

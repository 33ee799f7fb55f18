// Structs, matrices, 64-bit values and single components in raw and structured buffers.
// run: -T cs_6_6
// given t0: 1 f32 2 3 4 5 6 7 u32 0, 8 9 10 11
// expect u0: 0 f32 2 3 4 5 6 7 u32 1, 8 9 10 11, f32 6 u32 9 48 _
// expect u1: f32 5 _ 3 7, 2 4 6 3 5 7
ByteAddressBuffer source : register(t0);
RWByteAddressBuffer copy : register(u0);

struct Record {
    bool flag;
    row_major float2x3 rows;
    uint last;
    uint64_t wide[2];
};

struct Picked {
    float4 lanes;
    row_major float3x2 turned;
};
RWStructuredBuffer<Picked> picked : register(u1);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    Record record = source.Load<Record>(zero);
    record.last = record.flag;
    record.flag = false;
    copy.Store(zero, record);
    uint size;
    source.GetDimensions(size);
    copy.Store3(48, uint3(asuint(record.rows[zero + 1].y), source.Load2(32).y, size));

    picked[0].lanes.zx = record.rows._12_21;
    picked[0].lanes[zero + 3] = record.rows._23;
    picked[0].turned = float3x2(2, 4, 0, 0, 5, 7);
    picked[0].turned[zero + 1] = float2(6, picked[0].lanes.z);
}

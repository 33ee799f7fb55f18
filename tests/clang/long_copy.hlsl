// Copies between buffers and a local, and a fill whose length is known only at run time.
// Clang takes -triple dxil-pc-shadermodel6.6-compute
// run:
// fires: legalize-memory
// check-not: 64-Bit integer
// given t0: 3 f32 0.5 u32 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20
// expect u0: 3 f32 0.5 u32 0 0 0 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20
// expect u0: 3 f32 0.5 u32 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20
struct Record { int count; float weight; int items[20]; };
StructuredBuffer<Record> source : register(t0);
RWStructuredBuffer<Record> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    result[1] = source[0];
    Record record = source[0];
    for (int i = 0; i < record.count; i++) record.items[i] = 0;
    result[0] = record;
}

// A local that only copies a constant buffer is read from there, and one that is changed is not.
// run: -T cs_6_0
// check: alloca [3 x i32]
// check-not: alloca [40 x i32]
// given b0: 2 0 0 0, 7 8 0 0, 17 18 0 0, 27 28 0 0, 0*148
// expect u0: 27 18 8 99 17
struct Table { uint2 rows[40]; };
cbuffer Uniforms : register(b0) { uint two; Table table; };
RWStructuredBuffer<uint> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Table copy;
    copy = table;
    result[0] = copy.rows[two].x;
    result[1] = copy.rows[two - 1].y;
    result[2] = copy.rows[0].y;

    uint changed[3] = {table.rows[0].x, table.rows[1].x, table.rows[2].x};
    changed[2] = 99;
    result[3] = changed[two];
    result[4] = changed[two - 1];
}

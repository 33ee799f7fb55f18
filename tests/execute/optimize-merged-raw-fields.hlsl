// As in optimize-merged-fields, with the raw accesses that have masks.
// run: -T cs_6_6
// given t0: 1 2 3 4 5 6
// given u0: 10 20 30 40 50 60
// expect u0: 12 65 20 7 72 60
// check: rawBufferLoad...i32 16, i8 3, i32 4)
struct Row { uint a, b, c, d, e, f; };
StructuredBuffer<Row> given : register(t0);
RWStructuredBuffer<Row> rows : register(u0);

[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID, uint same : SV_GroupID) {
    uint old = rows[i].b;
    rows[same].c = old;
    rows[same].d = 7;
    uint fresh = rows[i].c + rows[i].e;
    rows[i].b = 10 * given[i].f + given[i].e;
    rows[i].a = 10 * given[i].a + given[i].b;
    rows[i].e = fresh + given[i].b;
}

// Resources in structs, locals, parameters, results and arrays with and without a length.
// run: -T cs_6_0
// given t0: 10
// given t1: 20
// given t2: 30
// given t0.space1: 40
// given t1.space1: 50
// expect u0: 10 30 40 50 20
struct Sources { ByteAddressBuffer first; ByteAddressBuffer others[2]; };

Sources sources : register(t0);
StructuredBuffer<uint> unbounded[] : register(t0, space1);
globallycoherent RWStructuredBuffer<uint> result : register(u0);

ByteAddressBuffer last_of(Sources all) { return all.others[1]; }
void put(globallycoherent RWStructuredBuffer<uint> target, uint at, uint value) { target[at] = value; }

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    Sources copy = sources;
    put(result, 0, copy.first.Load(0));
    put(result, 1, last_of(copy).Load(0));
    StructuredBuffer<uint> chosen = unbounded[NonUniformResourceIndex(i)];
    put(result, 2 + i, chosen[0]);
    copy.first = copy.others[0];
    put(result, 4, copy.first.Load(0));
}

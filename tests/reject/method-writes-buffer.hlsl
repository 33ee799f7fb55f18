// run: -T cs_6_0
// needs lowering: a constant argument turns the write on or off
struct Counter { uint value; uint next(bool advances) { if (advances) ++value; return value; } };
struct Stream { Counter counter; uint next(bool advances) { return counter.next(advances); } };
StructuredBuffer<Stream> streams;
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
    Stream copy = streams[0];
    result[0] = copy.next(true);
    result[1] = streams[0].next(false);
    result[2] = streams[0].next(true);
}

// The hidden counters of structured buffers.
// run: -T cs_6_0
// given u0: 10 11, 20 21, 30 31
// given u0.counter: 3
// given u1.counter: 1
// given u2.counter: 5
// given u3: 0
// given u3.counter: 9
// expect u1: 0 0, 30 31, 20 21
// expect u2: 5 6 8 3 8
// expect u0.counter: 1
// expect u1.counter: 3
// expect u2.counter: 7
struct Pair { uint first, second; };
ConsumeStructuredBuffer<Pair> source : register(u0);
AppendStructuredBuffer<Pair> sink : register(u1);
RWStructuredBuffer<uint> counts : register(u2);
RWStructuredBuffer<uint> spare : register(u3);

[numthreads(1, 1, 1)]
void main() {
    sink.Append(source.Consume());
    sink.Append(source.Consume());
    counts[0] = counts.IncrementCounter();
    counts[1] = counts.IncrementCounter();
    counts[2] = spare.DecrementCounter();
    source.GetDimensions(counts[3], counts[4]);
}

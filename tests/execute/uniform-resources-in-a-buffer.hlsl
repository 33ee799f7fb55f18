// The resources in a `ConstantBuffer<T>` get automatic registers, the last one used first. Each structured buffer leaves
// room for one element, so `second` is at byte 40.
// run: -T cs_6_0
// given b2.space1: 10 0*9 3
// given t0: 7
// given t1: 5
// expect u0: 50 21
// check: ; job.sources.1 texture struct r/o T0 t0 1
// check: ; job.sources.0 texture struct r/o T1 t1 1
struct Job {
    uint first;
    StructuredBuffer<uint> sources[2];
    RWStructuredBuffer<uint> result;
    uint second;
};
ConstantBuffer<Job> job : register(b2, space1);

uint later(Job copy) { return copy.second * copy.sources[1][0]; }

[numthreads(1, 1, 1)]
void main() {
    job.result[0] = job.first * job.sources[0][0];
    job.result[1] = later(job);
}

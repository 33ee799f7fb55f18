// `this` is the object itself, so a variable that starts as it is a copy.
// run: -T cs_6_0
// expect u0: 1 2, 5 2
RWStructuredBuffer<uint2> result : register(u0);

struct March {
    uint steps, limit;
    March with_steps(uint count) {
        March changed = this;
        changed.steps = count;
        return changed;
    }
};

[numthreads(1, 1, 1)]
void main() {
    March first = {1, 2};
    March second = first.with_steps(5);
    result[0] = uint2(first.steps, first.limit);
    result[1] = uint2(second.steps, second.limit);
}

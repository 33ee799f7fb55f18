// Where DXC takes a variable that was never set, so do we. It is zero, but it keeps no loop from ending.
// run: -T cs_6_0
// given t0: f32 3 4 0
// expect u0: f32 3 4 7 0 4 1 3 4
StructuredBuffer<float> source : register(t0);
RWStructuredBuffer<float> result : register(u0);

void set(inout float2 pair, uint i) { pair[i] = 99; }

[numthreads(1, 1, 1)]
void main() {
    float never, sum, sometimes;
    float unused = never * source[0];
    result[0] = max(never, source[0]);
    result[1] = lerp(never, source[1], 1);
    [loop] for (uint i = 0; i < 2; i++)
        sum += source[i];
    result[2] = sum;
    if (source[2] > 0)
        sometimes = source[0];
    result[3] = sometimes * source[1];
    float2 half_set;
    half_set.x = 1;
    result[4] = (half_set * source[1]).x;

    bool is_done;
    do
        result[5] += 1;
    while (!is_done);

    // A store past the end changes nothing.
    float2 pair = float2(source[0], source[1]);
    set(pair, 2);
    result[6] = pair.x;
    result[7] = pair.y;
}

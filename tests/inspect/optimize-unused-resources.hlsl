// Resources that only decide what makes no difference are not bound.
// run: -T cs_6_0
// check: bufferStore
// check-not: textureLoad
// check-not: phi i1
Texture2D<float> behind_a_flag, behind_equal_values, in_an_unread_field;
RWStructuredBuffer<float> result;
struct Pair { float read, unread; };
groupshared Pair pair;

[numthreads(8, 1, 1)]
void main(uint t : SV_GroupIndex) {
    bool flag = false;
    [loop] for (uint i = 0; i < t; ++i) {
        [branch] if (result[i] > 0) flag = flag && result[i] > 1;
        result[i] += flag ? behind_a_flag[uint2(i, 0)] : 1;
    }

    float value = 0;
    [branch] if (t > 3) {
        value = result[t];
    } else if (behind_equal_values[uint2(t, 0)] > 0) {
        for (uint j = 0; j < t; ++j) value += 0 * result[j];
    }

    pair.read = value;
    pair.unread = in_an_unread_field[uint2(t, 0)];
    GroupMemoryBarrierWithGroupSync();
    result[t] = pair.read;
}

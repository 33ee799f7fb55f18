// run: -T cs_6_0
// given t0: 10 11 12 13
// expect u0: 11 12  10 11 12  1 0  1 1 0 0  1 0 1  1 0  1 1 0  1 2
#include <dx/linalg.h>
#include <type_traits>
#include <vector_utils>

StructuredBuffer<uint4> source : register(t0);
RWStructuredBuffer<uint> result : register(u0);

template <typename T> typename hlsl::enable_if<hlsl::is_vector<T>::value, uint>::type pick(T) { return 1; }
template <typename T> typename hlsl::enable_if<!hlsl::is_vector<T>::value, uint>::type pick(T) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    using namespace hlsl;
    uint values[] = {
        slice<1, 2>(source[0]),
        slice<3>(source[0]),
        is_same<uint, unsigned int>::value, is_same<uint, int>::value,
        is_arithmetic<uint64_t>::value, is_arithmetic<half>::value, is_arithmetic<bool>::value, is_arithmetic<int2>::value,
        is_signed<int>::value, is_signed<uint>::value, is_signed<float>::value,
        is_vector<float1>::value, is_vector<float>::value,
        is_arithmetic_vector<int3>::value, is_arithmetic_vector<int>::value, is_arithmetic_vector<bool2>::value,
        pick(source[0]), pick(source[0].x),
    };
    for (uint i = 0; i < 21; ++i) result[i] = values[i];
}

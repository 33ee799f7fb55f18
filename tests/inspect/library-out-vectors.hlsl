// A vector goes into an `out` parameter with one store.
// run: -T lib_6_3
// check: store <3 x i32>
// check: store <2 x float>
// check: store <4 x float>
// check-not: extractelement
export void both(int3 a, float2 b, out int3 first, out float2 second) { first = a; second = b; }

struct Lists { float4 from[3]; float4 to[3]; };
export void copy(inout Lists lists, uint i, uint j) { lists.to[i] = lists.from[j]; }

// A vector goes into an `out` parameter with one store.
// run: -T lib_6_3
// check: store <3 x i32>
// check: store <2 x float>
// check-not: extractelement
export void both(int3 a, float2 b, out int3 first, out float2 second) { first = a; second = b; }

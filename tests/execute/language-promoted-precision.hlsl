// With 16-bit types, minimum precision is compiled as those, but overloads and templates still tell them apart.
// run: -T cs_6_2 -enable-16bit-types -Wno-conversion
// given t0: f16 1.5 2 i16 -3 0
// expect u0: 1 2 2 1 3 4, 1 0, 6 f32 3 i32 -6
struct Packed { min16float a; half b; min16int c; };
StructuredBuffer<Packed> source : register(t0);
RWByteAddressBuffer result : register(u0);

uint kind(half) { return 1; }
uint kind(min16float) { return 2; }
uint kind(int16_t) { return 3; }
uint kind(min16int) { return 4; }

template <class T> struct IsMinimum { static const bool value = false; };
template <> struct IsMinimum<min16float2> { static const bool value = true; };
template <class T> bool is_minimum(T) { return IsMinimum<T>::value; }

[numthreads(1, 1, 1)]
void main() {
    Packed p = source[0];
    result.Store4(0, uint4(kind(p.b), kind(p.a), kind(p.a * 2), kind(p.a * p.b)));
    result.Store2(16, uint2(kind((int16_t)p.c), kind(p.c)));
    result.Store2(24, uint2(is_minimum(p.a.xx), is_minimum(p.b.xx)));
    result.Store3(32, uint3(sizeof(Packed), asuint((float)(p.a * p.b)), (int)(p.c + p.c)));
}

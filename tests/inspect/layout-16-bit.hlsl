// run: -T cs_6_2 -enable-16bit-types
// check: half3 colour; ; Offset: 2
// check: float weight; ; Offset: 8
// check: } elements; ; Offset: 0 Size: 12
// check: } $Element; ; Offset: 0 Size: 12
// check: half relaxed; ; Offset: 4
// run: -T cs_6_2
// check: float3 colour; ; Offset: 4
// check: float weight; ; Offset: 16
// check: } $Element; ; Offset: 0 Size: 20

struct Sample { half alpha; half3 colour; float weight; };
struct Mixed { half exact; min16float relaxed; };
ConstantBuffer<Sample> elements;
ConstantBuffer<Mixed> mixed;
RWStructuredBuffer<Sample> result;

[numthreads(1, 1, 1)]
void main() { result[mixed.relaxed] = elements; }

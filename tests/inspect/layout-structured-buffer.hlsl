// run: -T cs_6_0
// check: float3 crosses; ; Offset: 8
// check: double wide; ; Offset: 24
// check: float list[3]; ; Offset: 32
// check: column_major float2x3 columns; ; Offset: 44
// check: bool last; ; Offset: 68
// check: } $Element; ; Offset: 0 Size: 72

struct Element { float2 a; float3 crosses; double wide; float list[3]; float2x3 columns; bool last; };
RWStructuredBuffer<Element> result;

[numthreads(1, 1, 1)]
void main() { result[0].last = true; }

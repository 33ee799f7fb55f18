// Hosts write to DXC's offsets, so its oddities with matrices are kept.
// run: -T cs_6_0
// check: row_major float2x1 tall; ; Offset: 4
// check: float after_bools; ; Offset: 64
// check: column_major float2x3 $Element;
// run: -T cs_6_2 -Zpr -enable-16bit-types
// check: row_major float2x1 tall; ; Offset: 16
// check: float after_bools; ; Offset: 72
// check: row_major float2x3 $Element;

struct Shape { float first; row_major float2x1 tall; };
cbuffer Frame { Shape shape; row_major bool2x2 bools; float after_bools; };
#pragma pack_matrix(row_major)
RWStructuredBuffer<float2x3> result;

[numthreads(1, 1, 1)]
void main() { result[0] = after_bools; }

// run: -T cs_6_0
// check: float2 a; ; Offset: 0
// check: float3 crosses; ; Offset: 16
// check: float fills; ; Offset: 28
// check: float list[3]; ; Offset: 32
// check: bool after_list; ; Offset: 68
// check: double wide; ; Offset: 72
// check: column_major float2x3 columns; ; Offset: 80
// check: float after_columns; ; Offset: 120
// check: row_major float2x3 rows; ; Offset: 128
// check: float2 second; ; Offset: 164
// check: float after_struct; ; Offset: 172
// check: } Frame; ; Offset: 0 Size: 176

struct Pair { float first; float2 second; };

cbuffer Frame {
    float2 a;
    float3 crosses;
    float fills;
    float list[3];
    bool after_list;
    double wide;
    float2x3 columns;
    float after_columns;
    row_major float2x3 rows;
    Pair pair;
    float after_struct;
};
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = after_struct; }

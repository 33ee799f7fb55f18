// Pragmas, attributes for Vulkan, and the macros of fxc, under -WX.
// run: -T cs_6_0 -WX -Wno-ignored-attributes -flegacy-macro-expansion
// given b0: f32 1 2 0 0, 3 4 0 0, 1 2 0 0, 3 4 0 0, 1 2 0 0, 3 4 0 0
// expect u0: f32 2 3 2, 7 8
#pragma warning(disable : 3206)
#define JOIN(a, b) a##b
#define WIDTH 2

#pragma pack_matrix(row_major)
typedef float2x2 Rows;
cbuffer Constants : register(b0) {
    float2x2 by_rows;
#pragma pack_matrix(column_major)
    float2x2 by_columns;
    Rows still_by_rows;
};

[[vk::binding(3, 1)]] RWStructuredBuffer<float> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    result[0] = by_rows._m01;
    result[1] = by_columns._m01;
    result[2] = still_by_rows._m01;
    JOIN(float, WIDTH) pair = float2(7, 8);
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
    result[3] = pair;
#pragma dxc diagnostic pop
    result[4] = pair.y;
}

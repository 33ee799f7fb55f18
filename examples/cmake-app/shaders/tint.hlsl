#include <color.hlsli>

float4 main(float4 color : COLOR) : SV_Target {
    return float4(lerp(color.rgb, luminance(color.rgb), STRENGTH), color.a);
}

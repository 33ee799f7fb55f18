#if FOG
#include "weather.hlsli"
float4 apply_fog(float4 color, float depth) { return color * exp(-FOG_DENSITY * depth); }
#else
float4 apply_fog(float4 color, float depth) { return color; }
#endif

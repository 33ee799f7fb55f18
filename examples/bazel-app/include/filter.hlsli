#include "weights.hlsli"

float filter(float3 taps) { return dot(taps, WEIGHTS); }

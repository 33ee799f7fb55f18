#pragma once
#include "constants.hlsli"

float luminance(float3 color) { return dot(color, LUMINANCE_WEIGHTS); }

#pragma once

static const float3 LUMINANCE_WEIGHTS = float3(0.2126, 0.7152, 0.0722);

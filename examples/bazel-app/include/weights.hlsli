static const float3 WEIGHTS = float3(0.25, 0.5, 0.25);

static const float FOG_DENSITY = 0.02;

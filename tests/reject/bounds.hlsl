// run: -T lib_6_6 -Wmatrix-bounds -fsyntax-only --message-format=short
static const bool Detailed = true;
float after_a_constant_condition(float taps[3], float3x3 basis, bool varying) {
    if (Detailed) taps[0] = 1;
    if (!Detailed) return taps[4];
    if (varying && Detailed) return basis[3][0] + basis[4].x;
    return Detailed ? taps[3] : taps[5];
}

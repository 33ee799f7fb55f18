// Prints what an engine would hand to Direct3D as a pixel shader.

#include <cstdio>

#include "tint.h"

int main() {
    std::printf("tint: %.4s, %zu bytes\n", reinterpret_cast<const char*>(g_tint), sizeof g_tint);
}

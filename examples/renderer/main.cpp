// Prepares one dispatch. Files in the working folder stand in for Direct3D: the shader, and a buffer for each register.

#include <cstdio>
#include <fstream>
#include <string>

#include "shaders.h"

static void upload(const std::string& name, const void* data, std::size_t size) {
    std::ofstream(name, std::ios::binary).write(static_cast<const char*>(data), static_cast<std::streamsize>(size));
}

int main() {
    constexpr const auto& shader = *shaders::probes::find(/*fog=*/true, /*lights=*/4);

    // The meshes have the same `Frame`, so this one would do for them too.
    shaders::mesh_ps::Frame frame;
    frame.viewProjection[2][3] = 1; // By columns: w is the position's z.
    frame.lights[0] = {{0, 1, 0}, 0.5f, {0, 100}};
    frame.lights[3] = {{1, 0, 0}, 2.0f, {3, 100}};
    frame.ambient = 0.25f;
    frame.fogColor[2] = 1;
    frame.fogDensity = 0.125f;

    const shaders::probes::Probe probes[shader.threads[0]] = {{{0, 0, 2}, {0, 1, 0}}, {{0, 0, 4}, {1, 0, 0}}};

    upload("shader.dxil", shader.bytes, shader.size);
    upload("b" + std::to_string(shader.bindings.Frame.register_), &frame, sizeof frame);
    upload("t" + std::to_string(shader.bindings.probes.register_), probes, sizeof probes);
    std::printf("%s writes its colours to u%u\n", shader.file, shader.bindings.colors.register_);
}

//! Prepares one dispatch. Files in the working folder stand in for Direct3D: the shader, and a buffer for each register.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::{fs, io};

use shaders::Plain;
use shaders::probes::{Light, Probe, fog_1_lights_4 as shader};

fn main() -> io::Result<()> {
    // The meshes have the same `Frame`, so this one would do for them too.
    let mut frame: shader::Frame = shaders::mesh_ps::Frame::default();
    frame.view_projection[2][3] = 1.0; // By columns: w is the position's z.
    frame.lights[0] = Light { direction: [0.0, 1.0, 0.0], intensity: 0.5, range: [0.0, 100.0] };
    frame.lights[3] = Light { direction: [1.0, 0.0, 0.0], intensity: 2.0, range: [3.0, 100.0] };
    frame.ambient = 0.25;
    frame.fog_color[2] = 1.0;
    frame.fog_density = 0.125;

    let probes: [Probe; shader::THREADS[0] as usize] = [
        Probe { position: [0.0, 0.0, 2.0], normal: [0.0, 1.0, 0.0] },
        Probe { position: [0.0, 0.0, 4.0], normal: [1.0, 0.0, 0.0] },
    ];

    fs::write("shader.dxil", shader::BYTES)?;
    fs::write(format!("b{}", shader::FRAME.register), frame.to_bytes())?;
    fs::write(format!("t{}", shader::PROBES.register), probes.to_bytes())?;
    println!("the shader writes its colours to u{}", shader::COLORS.register);
    Ok(())
}

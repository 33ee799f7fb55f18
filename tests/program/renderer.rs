//! Builds examples/renderer from CMake and from cargo, and executes the dispatch that it prepares.

use std::path::Path;

use interpreter::{Buffer, run_compute};

use crate::project::{CHECKOUT, Project, run};

const EXAMPLE: &str = "examples/renderer";

/// The example leaves its shader and buffers in the project's folder.
#[track_caller]
fn assert_lights_the_probes(project: &Project) {
    let mut buffers = [Buffer::b(0, project.read("b0")), Buffer::t(1, project.read("t1")), Buffer::u(0, vec![0; 24])];
    run_compute(&project.read("shader.dxil"), [1, 1, 1], &mut buffers).unwrap();
    let colors: Vec<f32> = buffers[2].bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    // The first probe gets 0.25 + 0.5 of light and a quarter of blue fog, and the second 0.25 + 2 and a half.
    assert_eq!(colors, [0.5625, 0.5625, 0.8125, 1.125, 1.125, 1.625]);
}

#[test]
#[ignore = "needs CMake, Ninja and a C++ compiler; `./x test` runs it"]
fn cmake_builds_it_and_then_only_what_has_changed() {
    let project = Project::copy_of(&["cmake", EXAMPLE]);
    let mut configure = project.command("cmake", &format!("-S {EXAMPLE} -B build -G Ninja -DCMAKE_BUILD_TYPE=Debug"));
    run(configure.env("hlslc_DIR", project.path("cmake"))).succeeds();
    let cmake = || run(&mut project.command("cmake", "--build build"));
    let written = || project.written_by("build", || drop(cmake().succeeds()));
    assert!(written().contains(&"renderer_shaders/probes.FOG-1.LIGHTS-4.pdb".to_owned()));
    let said = "probes.FOG-1.LIGHTS-4.dxil writes its colours to u0";
    run(&mut project.command(project.path("build/renderer"), "")).succeeds().says(said);
    assert_lights_the_probes(&project);
    assert_eq!(written(), [""; 0]);

    project.write(&format!("{EXAMPLE}/shaders/post/idle.hlsl"), "[numthreads(1, 1, 1)] void main() {}");
    let written = written();
    assert!(["renderer", "renderer_shaders/post/idle.dxil"].iter().all(|name| written.iter().any(|it| it == name)));

    project.edit(&format!("{EXAMPLE}/shaders/mesh.hlsl"), "register(t0)", "register(t2)");
    assert_ne!(cmake().says("mesh.hlsl:3:19: error: `albedo` at t2 in space 0 is not bound").code, Some(0));
}

/// `target` is a folder in which cargo has compiled the build script's dependencies already.
pub fn check_with_cargo(target: &Path) {
    let project = Project::copy_of(&[EXAMPLE]);
    project.edit(&format!("{EXAMPLE}/Cargo.toml"), "../..", &CHECKOUT.replace('\\', "/"));
    project.write(&format!("{EXAMPLE}/Cargo.lock"), std::fs::read(Path::new(CHECKOUT).join("Cargo.lock")).unwrap());
    let mut cargo = project.command(env!("CARGO"), &format!("run --offline --manifest-path {EXAMPLE}/Cargo.toml"));
    let ended = run(cargo.env("CARGO_TARGET_DIR", target)).succeeds().says("writes its colours to u0");
    assert!(!ended.stderr.contains("warning"), "{}", ended.stderr);
    assert_lights_the_probes(&project);
}

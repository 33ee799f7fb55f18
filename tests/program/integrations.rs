//! Builds the examples for CMake and cargo, and changes a nested include.

use std::path::Path;

use crate::project::{CHECKOUT, HLSLC, PIXEL_SHADER, Project, Run, run};

fn cmake_rebuilds_only_what_a_nested_include_affects(generator: &str) {
    let project = Project::copy_of(&["cmake", "examples/cmake-app"]);
    std::fs::rename(project.path("examples/cmake-app"), project.path("my app")).unwrap();
    let mut configure = project.command("cmake", "-B build");
    run(configure.args(["-S", "my app", "-G", generator]).env("hlslc_DIR", project.path("cmake"))).succeeds();
    let build = || {
        let cmake = || drop(run(&mut project.command("cmake", "--build build")).succeeds());
        let mut written = project.written_by("build/app_shaders", cmake);
        written.retain(|name| !name.ends_with(".d"));
        written
    };
    assert_eq!(build(), ["fullscreen.dxil", "tint.h"]);
    run(&mut project.command(project.path("build/app"), "")).succeeds().says("tint: DXBC");
    assert_eq!(build(), [""; 0]);

    let before = project.read("build/app");
    project.edit("my app/shaders/include/constants.hlsli", "0.2126", "0.299");
    assert_eq!(build(), ["tint.h"]);
    assert_ne!(project.read("build/app"), before);

    project.write("my app/shaders/include/color.hlsli", "float luminance(float3 color) { return color.g; }");
    std::fs::remove_file(project.path("my app/shaders/include/constants.hlsli")).unwrap();
    assert_eq!(build(), ["tint.h"]);
}

#[test]
#[ignore = "needs CMake; `./x test` runs it"]
fn cmake_with_ninja() {
    cmake_rebuilds_only_what_a_nested_include_affects("Ninja");
}

#[test]
#[ignore = "needs CMake; `./x test` runs it"]
fn cmake_with_make() {
    cmake_rebuilds_only_what_a_nested_include_affects("Unix Makefiles");
}

#[test]
#[ignore = "needs CMake; `./x test` runs it"]
fn cmake_finds_only_a_version_that_will_do() {
    let finds = |wanted: &str| {
        let lists =
            format!("cmake_minimum_required(VERSION 3.20)\nproject(a NONE)\nfind_package(hlslc {wanted} REQUIRED)");
        let project = Project::new(&[("CMakeLists.txt", &lists)]);
        let mut cmake = project.command("cmake", "-B build");
        cmake.env("hlslc_DIR", Path::new(CHECKOUT).join("cmake")).output().unwrap().status.success()
    };
    let series = concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
    for wanted in [concat!(env!("CARGO_PKG_VERSION"), " EXACT"), series, "0.0.1...<99"] {
        assert!(finds(wanted), "{wanted}");
    }
    for wanted in ["0.0.1", "99", &format!("0.0.1...<{series}")] {
        assert!(!finds(wanted), "{wanted}");
    }
}

/// Configures a project whose shaders are `hlslc_add_shaders(effects SOURCES a.hlsl PROFILE ps_6_0 <more>)`.
fn configure(project: &Project, generator: &str, more: &str) {
    let start = "cmake_minimum_required(VERSION 3.20)\nproject(shaders NONE)\nfind_package(hlslc REQUIRED)";
    let shaders = format!("hlslc_add_shaders(effects SOURCES a.hlsl PROFILE ps_6_0 {more})");
    project.write("CMakeLists.txt", format!("{start}\n{shaders}"));
    let mut cmake = project.command("cmake", "-B build -G");
    run(cmake.arg(generator).env("hlslc_DIR", Path::new(CHECKOUT).join("cmake"))).succeeds();
}

#[test]
#[ignore = "needs CMake; `./x test` runs it"]
fn cmake_takes_an_entry_whose_name_it_reads_as_false() {
    let project = Project::new(&[("a.hlsl", &format!("{PIXEL_SHADER} float4 Off() : SV_Target {{ return 0; }}"))]);
    configure(&project, "Ninja", "ENTRY Off");
    run(&mut project.command("cmake", "--build build")).succeeds();
    assert_eq!(project.read("build/effects_shaders/a_Off.dxil"), project.compile("-T ps_6_0 -E Off a.hlsl"));
}

#[test]
#[ignore = "needs CMake; `./x test` runs it"]
fn each_configuration_of_cmake_has_its_own_options_and_outputs() {
    let source = "#include <k.h>\n#if !defined(A) || !defined(B)\n#define A 0\n#define B 0\n#endif\n\
                  float4 main() : SV_Target { return float4(A, B, K, MORE(2, 1)); }";
    let project = Project::new(&[("a.hlsl", source), ("debug/k.h", "#define K 5"), ("other/k.h", "#define K 6")]);
    let lists = r#"DEFINES "MORE(a,b)=a>b" "$<$<CONFIG:Debug>:A=3;B=4>" $<$<CONFIG:Debug>:UNUSED>
                   INCLUDES $<$<CONFIG:Debug>:debug> $<$<CONFIG:Release>:${CMAKE_SOURCE_DIR}/other>"#;
    configure(&project, "Ninja Multi-Config", lists);
    run(&mut project.command("cmake", "--build build --config Debug")).succeeds();
    run(&mut project.command("cmake", "--build build --config Release")).succeeds();
    for (configuration, words) in [("Debug", "-DA=3 -DB=4 -I debug"), ("Release", "-I other")] {
        let expected = project.compile(&format!("-T ps_6_0 a.hlsl -DMORE(a,b)=a>b {words}"));
        assert_eq!(project.read(&format!("build/effects_shaders/{configuration}/a.dxil")), expected);
    }
}

#[test]
#[ignore = "needs CMake and Ninja; `./x test` runs it"]
fn cmake_builds_a_manifest_in_each_configuration() {
    let manifest = "[configurations.debug]\ndefines = { A = 1 }\n[defaults]\ndefines = { A = 2 }\n\
                    [[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_0'";
    let source = "#include <k.h>\nfloat4 main() : SV_Target { return float4(A, B, K, 1); }";
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(shaders NONE)\nfind_package(hlslc REQUIRED)\n\
                 hlslc_add_manifest(effects \"my fx/fx.toml\" CPP_HEADER fx.h NAMESPACE game::fx INCLUDES inc\n\
                 DEFINES B=$<IF:$<CONFIG:Debug>,3,4> OPTIONS $<$<CONFIG:Release>:-Qstrip_reflect>)";
    let files =
        [("my fx/fx.toml", manifest), ("my fx/a.hlsl", source), ("inc/k.h", "#define K 5"), ("CMakeLists.txt", lists)];
    let project = Project::new(&files);
    let mut cmake = project.command("cmake", "-B build -G");
    run(cmake.arg("Ninja Multi-Config").env("hlslc_DIR", Path::new(CHECKOUT).join("cmake"))).succeeds();
    project.write("a.hlsl", source);
    for (configuration, words) in [("Debug", "-DA=1 -DB=3"), ("Release", "-DA=2 -DB=4 -Qstrip_reflect")] {
        run(&mut project.command("cmake", &format!("--build build --config {configuration}"))).succeeds();
        let folder = format!("build/effects_shaders/{configuration}");
        assert_eq!(
            project.read(&format!("{folder}/a.dxil")),
            project.compile(&format!("-T ps_6_0 a.hlsl -I inc {words}"))
        );
        assert!(project.text(&format!("{folder}/fx.h")).contains("namespace game::fx {"));
    }
}

/// One test, since its steps share a target folder in which the build script's dependencies are compiled once.
#[test]
#[cfg_attr(wine, ignore = "it needs a cargo for Windows")]
fn cargo() {
    let project = Project::copy_of(&["examples/cargo-app"]);
    std::fs::rename(project.path("examples/cargo-app"), project.path("app")).unwrap();
    project.edit("app/Cargo.toml", "../..", &CHECKOUT.replace('\\', "/"));
    project.write("app/Cargo.lock", std::fs::read(Path::new(CHECKOUT).join("Cargo.lock")).unwrap());
    cargo_rebuilds_only_what_a_nested_include_affects(&project);
    cargo_shows_what_went_wrong(&project);
    generated_structs_have_the_layout_of_their_buffers(&project);
    crate::renderer::check_with_cargo(&project.path("build"));
    cargo_follows_all_that_was_read_or_looked_for(&project);
    cargo_follows_a_glob(&project);
}

fn cargo_run(project: &Project, hlslc: &str) -> Run {
    cargo_run_in(project, "build", hlslc)
}

fn cargo_run_in(project: &Project, target: &str, hlslc: &str) -> Run {
    let mut cargo = project.command(env!("CARGO"), "run --verbose --offline --manifest-path app/Cargo.toml");
    run(cargo.env("CARGO_TARGET_DIR", project.path(target)).env("HLSLC", hlslc))
}

fn cargo_rebuilds_only_what_a_nested_include_affects(project: &Project) {
    let build = |expected: &str| {
        let cargo = || drop(cargo_run(project, HLSLC).succeeds().says(expected));
        let written = project.written_by("build/debug/build", cargo).into_iter();
        written.filter_map(|path| Some(path.strip_suffix(".dxil")?.rsplit('/').next()?.to_owned())).collect::<Vec<_>>()
    };
    assert_eq!(build("the atlas goes in t3 and the constants in b1"), ["sprite.FOG-0", "sprite.FOG-1"]);
    assert_eq!(build("Fresh cargo-app"), [""; 0]);
    project.edit("app/shaders/include/weather.hlsli", "0.02", "0.05");
    assert_eq!(build("the constants take 112 bytes"), ["sprite.FOG-1"]);
}

fn cargo_shows_what_went_wrong(project: &Project) {
    project.write("app/shaders/include/weather.hlsli", "static const float FOG_DENSITY = thick;");
    let failed = cargo_run(project, HLSLC).says("shaders/include/weather.hlsli:1:34");
    assert!(failed.code != Some(0) && !failed.stderr.contains("panicked"));
    cargo_run(project, "no-such-hlslc").says("`no-such-hlslc` was not found").says("cargo install");
}

fn generated_structs_have_the_layout_of_their_buffers(project: &Project) {
    let manifest = r#"
        [[shader]]
        source = "layout.hlsl"
        profile = "cs_6_2"
        args = ["-enable-16bit-types"]
        [[shader]]
        name = 'a "b" $c #d'
        source = "plain.hlsl"
        profile = "ps_6_0"
        permutations = { X = [-1, 1, '"\n*/'] }
    "#;
    project.write("app/shaders.toml", manifest);
    project.write("app/plain.hlsl", format!("#warning shown by cargo\n{PIXEL_SHADER}"));
    project.write("app/layout.hlsl", include_str!("layout/layout.hlsl"));
    project.write("app/src/main.rs", include_str!("layout/main.rs"));
    cargo_run(project, HLSLC).succeeds().says("warning: shown by cargo");
}

fn cargo_follows_all_that_was_read_or_looked_for(project: &Project) {
    let source = "#if __has_include(\"beside.h\")\n#warning found beside\n#endif\n\
                  #if __has_include(\"shaders/new/below.h\")\n#warning found below\n#endif\n\
                  #ifdef FLAG\n#warning found flag\n#endif\n";
    project.write("app/shaders.toml", "[[shader]]\nsource = 'plain.hlsl'\nprofile = 'ps_6_0'\nargs = ['@flags']");
    project.write("app/plain.hlsl", format!("{source}{PIXEL_SHADER}"));
    project.write("app/flags", "-DOTHER");
    project.write("app/src/main.rs", "fn main() {}");
    // The package's own folder cannot be watched while the target folder is in it.
    project.rename("build", "app/build");
    let build = |expected: &str| drop(cargo_run_in(project, "app/build", HLSLC).succeeds().says(expected));
    build("Compiling cargo-app");
    if cfg!(unix) {
        build("Fresh cargo-app");
    }
    project.edit("app/flags", "OTHER", "FLAG");
    build("found flag");
    project.write("app/beside.h", "");
    build("found beside");
    project.write("app/shaders/new/below.h", "");
    build("found below");
    build("Fresh cargo-app");
}

fn cargo_follows_a_glob(project: &Project) {
    let manifest =
        "[configurations.debug]\ndefines = { PROFILE = 1 }\n[[shader]]\nsource = 'fx/*.hlsl'\nprofile = 'ps_6_0'";
    project.write("app/shaders.toml", manifest);
    project.write("app/fx/a.hlsl", PIXEL_SHADER);
    let build = |expected: &str| drop(cargo_run_in(project, "app/build", HLSLC).succeeds().says(expected));
    build("Compiling cargo-app");
    build("Fresh cargo-app");
    project.write("app/fx/b.hlsl", format!("#if PROFILE\n#warning found b for debugging\n#endif\n{PIXEL_SHADER}"));
    build("found b for debugging");
}

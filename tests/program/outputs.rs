//! Options whose effect on the outputs hosts rely on.

use dxil::container::{Container, Part};
use dxil::flags::ShaderFlags;
use hlslc::{Artifact, Compiler, FileSystem, Options};

use crate::project::{HLSLC, PIXEL_SHADER, Project, run};

const BRANCHES: &str =
    "float gain;\nfloat4 main(float x : COLOR) : SV_Target { [branch] if (x > 0) return sin(gain); return 0; }\n";

#[test]
fn a_header_has_the_listing_as_it_is_under_if_0() {
    let project = Project::new(&[("a.hlsl", BRANCHES)]);
    project.hlslc("-T ps_6_0 a.hlsl -Fh a.h -Fc a.txt").succeeds();
    assert!(project.text("a.txt").contains("\n  br "));
    assert!(project.text("a.h").starts_with(&format!("#if 0\n{}#endif\n", project.text("a.txt"))));
}

#[test]
fn only_od_tells_the_driver_not_to_optimise() {
    let project = Project::new(&[("a.hlsl", BRANCHES)]);
    for (options, is_set) in [("-Od", true), ("-O0", false), ("-Od -O0", false), ("-O3 -Od", true)] {
        let container = Container::parse(&project.compile(&format!("-T ps_6_0 a.hlsl {options}"))).unwrap();
        assert_eq!(container.load().unwrap().1.flags.contains(ShaderFlags::DISABLE_OPTIMIZATIONS), is_set, "{options}");
    }
}

#[test]
fn reflection_can_stay_in_the_program() {
    let project = Project::new(&[("a.hlsl", BRANCHES)]);
    let names_variable = |options: &str| {
        let container = Container::parse(&project.compile(&format!("-T ps_6_0 a.hlsl -Qstrip_reflect {options}")));
        container.unwrap().module(Part::PROGRAM).unwrap().to_string().contains("!\"gain\"")
    };
    assert!(!names_variable(""));
    assert!(names_variable("-Qkeep_reflect_in_dxil"));
    project.hlslc("validate compiled.dxil").succeeds();
    project.hlslc("-dumpbin compiled.dxil --reflect-json -").succeeds().says("\"gain\"");
}

#[test]
fn validate_says_when_a_container_is_unsigned() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    project.compile("-T ps_6_0 a.hlsl");
    assert_eq!(project.hlslc("validate compiled.dxil").succeeds().stdout, "compiled.dxil: valid\n");
    project.compile("-T ps_6_0 a.hlsl -Vd");
    project.hlslc("validate compiled.dxil").succeeds().says("valid, but unsigned");
}

#[test]
fn wide_text_files_are_utf16_with_a_mark() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    let object = project.compile("-T ps_6_0 a.hlsl -Fc narrow.txt");
    assert!(project.compile("-T ps_6_0 a.hlsl -Fc wide.txt -MF a.d -encoding wide") == object);
    let expected = format!("\u{FEFF}{}", project.text("narrow.txt"));
    assert!(project.read("wide.txt").into_iter().eq(expected.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(project.text("a.d"), "compiled.dxil: a.hlsl\n");
}

#[test]
fn an_option_with_a_space_before_it_is_ignored_in_silence() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    let ended = run(project.command(HLSLC, "-T ps_6_0 -Fo a.dxil").args([" -Fc ", "a.txt", "a.hlsl"])).succeeds();
    assert_eq!(ended.stderr, "");
    assert!(!project.path("a.txt").exists());
}

#[test]
fn for_the_library_fd_alone_names_the_pdb() {
    let options = Options::parse_for_dxcompiler(["-T", "ps_6_0", "-Fd", "a.pdb"]).unwrap();
    let output = Compiler::new(FileSystem::default()).compile_source(&options, PIXEL_SHADER);
    assert_eq!(Container::parse(output.object().unwrap()).unwrap().debug_name().as_deref(), Some("a.pdb"));
    assert!(output.get(Artifact::Pdb).is_none());
}

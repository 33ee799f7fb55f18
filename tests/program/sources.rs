//! Sources as they are written and saved on Windows.

use crate::project::{HLSLC, PIXEL_SHADER, Project, run};

const SOURCE: &str = "// Café ©\n#include \"k.h\"\n#define TWICE(x) \\\n    (2 * x)\n\
                      float4 main() : SV_Target { return TWICE(K); /* déjà */ }";

#[test]
fn every_way_of_saving_gives_the_same_container() {
    type Save = fn(&str) -> Vec<u8>;
    let ways: [Save; 6] = [
        |text| format!("\u{FEFF}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("{text}\x1A").into(),
        |text| format!("\u{FEFF}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|windows_1252| windows_1252 as u8).collect(),
    ];
    let header = "#define K 21 // à\n";
    let project = Project::new(&[("a.hlsl", SOURCE), ("k.h", header)]);
    let clean = project.compile("-T ps_6_0 a.hlsl");
    for (index, save) in ways.iter().enumerate() {
        project.write("été 2/a.hlsl", save(SOURCE));
        project.write("été 2/k.h", save(header));
        run(project.command(HLSLC, "-T ps_6_0 -Fo a.dxil").arg("été 2/a.hlsl")).succeeds();
        assert_eq!(project.read("a.dxil"), clean, "way {index}");
    }
}

#[test]
fn unreadable_sources_get_a_message_that_names_the_cause() {
    let project = Project::new(&[("empty.hlsl", "")]);
    project.hlslc("-T ps_6_0 -E shade empty.hlsl").fails_with("`shade`");
    project.write("wide.hlsl", PIXEL_SHADER.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    project.hlslc("-T ps_6_0 wide.hlsl").fails_with("UTF-16 with a byte order mark");
    project.write("latin.hlsl", b"float caf\xE9;");
    project.hlslc("-T ps_6_0 latin.hlsl").fails_with("this byte is not UTF-8");
}

#[test]
fn a_header_is_found_and_included_once_through_any_spelling() {
    let includes = r#"
        #include "common\LIGHT.hlsli"
        #include "Common/Light.hlsli"
        #include "./COMMON/../Common//light.HLSLI"
        #include <light.hlsli>
    "#;
    let header = format!("#pragma once\n{PIXEL_SHADER}");
    let project = Project::new(&[("Src/a.hlsl", includes), ("Src/Common/Light.hlsli", &header)]);
    assert_eq!(
        project.compile(r"-T ps_6_0 Src/a.hlsl -I src\common"),
        project.compile("-T ps_6_0 Src/Common/Light.hlsli")
    );
    // A disk that ignores case finds the first spelling as it is.
    let found = if cfg!(target_os = "linux") { "Src/Common/Light.hlsli" } else { "Src/common/LIGHT.hlsli" };
    project.hlslc(r"-M Src/a.hlsl -I src\common").succeeds().says(&format!("Src/a.hlsl \\\n {found}\n"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the disk ignores letter case")]
fn an_exact_name_wins_and_two_inexact_ones_are_an_error() {
    let project = Project::new(&[("Light.h", PIXEL_SHADER), ("LIGHT.h", "#error the wrong one")]);
    project.write("exact.hlsl", "#include \"Light.h\"");
    project.compile("-T ps_6_0 exact.hlsl");
    project.write("inexact.hlsl", "#include \"light.h\"");
    project.hlslc("-T ps_6_0 inexact.hlsl").fails_with("could be `LIGHT.h` or `Light.h`");
}

#[test]
fn the_source_itself_can_be_named_as_on_windows() {
    let project = Project::new(&[("Shaders/Lit.hlsl", "#include \"body.h\""), ("Shaders/body.h", PIXEL_SHADER)]);
    assert_eq!(project.compile(r"-T ps_6_0 shaders\lit.hlsl"), project.compile("-T ps_6_0 Shaders/Lit.hlsl"));
}

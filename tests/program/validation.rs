//! The validator, in a compile and as `hlslc validate`.

use crate::project::{PIXEL_SHADER, Project};

const MOVING_OFFSET: &str = "Texture2D image; SamplerState nearest;
float4 fetch(int2 offset) {
    return image.Sample(nearest, 0.5, offset);
}
float4 main(nointerpolation int2 offset : OFFSET) : SV_Target { return fetch(offset); }
";

#[test]
fn a_rule_that_the_source_breaks_is_an_error_at_its_line() {
    let project = Project::new(&[("a.hlsl", MOVING_OFFSET)]);
    let run = project.hlslc("-T ps_6_6 a.hlsl -Fo a.dxil --message-format=short");
    run.fails_with("a.hlsl:3:").says("[Instr.TextureOffset]");
    assert!(!project.path("a.dxil").exists());
    project.compile("-T ps_6_7 a.hlsl");
}

#[test]
fn rules_about_a_shader_or_a_resource_point_at_its_declaration() {
    let source = "\nRasterizerOrderedBuffer<float> ordered;\n\nvoid main(out float4 at : SV_Position, uint i : I) {\n\
                  ordered[i] = 1; }\n[numthreads(64, 32, 1)]\nvoid wide() { GroupMemoryBarrier(); }\n";
    let project = Project::new(&[("a.hlsl", source)]);
    project.hlslc("-T vs_6_0 a.hlsl --message-format=short").fails_with("a.hlsl:2:").says("[Sm.ROVOnlyInPS]");
    project.hlslc("-T cs_6_0 -E wide a.hlsl --message-format=short").fails_with("a.hlsl:6:").says("1024");
}

#[test]
fn what_vd_lets_through_is_unsigned_and_found_later() {
    let project = Project::new(&[("a.hlsl", MOVING_OFFSET), ("b.hlsl", PIXEL_SHADER)]);
    assert!(!dxil::container::is_signed(&project.compile("-T ps_6_6 a.hlsl -Vd")));
    project.hlslc("validate compiled.dxil").fails_with("of `main` [Instr.TextureOffset]");
    assert!(dxil::container::is_signed(&project.compile("-T ps_6_6 b.hlsl")));
    project.hlslc("validate compiled.dxil").succeeds().says("compiled.dxil: valid");
    project.hlslc("validate b.hlsl").fails_with("not a DXIL container");
}

#[test]
fn what_has_no_validator_is_unsigned() {
    let project =
        Project::new(&[("a.hlsl", "export float twice(float x) { return 2 * x; }"), ("b.hlsl", PIXEL_SHADER)]);
    assert!(!dxil::container::is_signed(&project.compile("-T lib_6_x a.hlsl")));
    assert!(!dxil::container::is_signed(&project.compile("-T ps_6_0 -validator-version 0.0 b.hlsl")));
}

#[test]
fn the_manual_counts_the_rules() {
    let manual = include_str!("../../docs/validation.md");
    assert!(manual.contains(&format!("checks {} of", dxil::validate::Rule::ALL.len())));
}

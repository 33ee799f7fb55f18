//! `hlslc build`: manifests, lists of jobs, and what a build reports.

use serde_json::json;

use crate::project::{PIXEL_SHADER, Project};

const MANIFEST: &str = r#"
[defaults]
args = ["-I", "include"]
profile = "ps_6_0"

[[shader]]
name = "lit"
source = "lit.hlsl"
permutations = { SHADOWS = [0, 1], LIGHTS = [1, 4] }
exclude = [{ SHADOWS = 1, LIGHTS = 4 }]

[[shader]]
source = "plain.hlsl"
permutations = { UNUSED = [false, true] }
"#;

const LIT: &str = r#"
#include "light.h"
float4 main(float4 color : COLOR) : SV_Target { return color * LIGHTS - SHADE; }
"#;

const LIGHT: &str = "#if SHADOWS\n#include \"shadow.h\"\n#else\n#define SHADE 0\n#endif\n";

/// Five permutations, of which two are one program and only one reads `include/shadow.h`.
pub fn project() -> Project {
    Project::new(&[
        ("shaders.toml", MANIFEST),
        ("lit.hlsl", LIT),
        ("plain.hlsl", PIXEL_SHADER),
        ("include/light.h", LIGHT),
        ("include/shadow.h", "#define SHADE 0.5\n"),
    ])
}

pub const BUILD: &str = "build shaders.toml --out out";

#[test]
fn each_permutation_is_what_a_single_compile_gives() {
    let project = project();
    project.hlslc(BUILD).succeeds().says("4 compiled, 1 identical, 0 cached, 0 failed");
    let shaders = project.index();
    let ids: Vec<_> = shaders.iter().map(|shader| &shader["id"]).collect();
    assert_eq!(
        ids,
        [
            "lit.LIGHTS-1.SHADOWS-0",
            "lit.LIGHTS-1.SHADOWS-1",
            "lit.LIGHTS-4.SHADOWS-0",
            "plain.UNUSED-0",
            "plain.UNUSED-1"
        ]
    );
    assert_eq!(shaders[1]["permutation"], json!({"LIGHTS": "1", "SHADOWS": "1"}));
    assert_eq!(shaders[1]["dependencies"], json!(["lit.hlsl", "include/light.h", "include/shadow.h"]));
    for shader in shaders {
        let arguments: Vec<String> = serde_json::from_value(shader["args"].clone()).unwrap();
        let file = format!("out/{}", shader["file"].as_str().unwrap());
        assert_eq!(project.read(&file), project.compile(&arguments.join(" ")), "{file}");
    }
    project.hlslc("build shaders.toml --out alone -j 1 --slowest 1").succeeds().says(" ms  ");
    assert_eq!(project.tree("alone"), project.tree("out"));
}

#[test]
fn a_shared_error_is_shown_once_and_stops_no_other_shader() {
    let project = project();
    project.write("include/light.h", format!("#error broken\n{LIGHT}"));
    let run = project.hlslc(&format!("{BUILD} --message-format=github")).fails_with("0 cached, 3 failed");
    let idle = "::warning file=shaders.toml,line=14,col=27::the macro `UNUSED` changes no output";
    assert_eq!(run.stdout, format!("::error file=include/light.h,line=1,col=2::#error broken\n{idle}\n"));
    assert_eq!(project.read("out/plain.UNUSED-1.dxil"), project.compile("-T ps_6_0 plain.hlsl"));
}

#[test]
fn a_warning_is_shown_again_from_the_cache() {
    let project = project();
    project.write("include/shadow.h", "#warning soft\n#define SHADE 1\n");
    project.hlslc(BUILD).succeeds().says("warning: soft");
    project.hlslc(BUILD).succeeds().says("warning: soft").says("5 cached");
}

#[test]
fn a_mistake_in_a_manifest_is_shown_at_its_line() {
    for (old, new, message) in [
        ("name =", "nmae =", "shaders.toml:7:1: error: unknown field `nmae`"),
        ("\"ps_6_0\"", "\"px_6_0\"", "shaders.toml:4:11: error: -T `px_6_0`"),
        ("\"-I\"", "\"-fcgl\"", "shaders.toml:3:8: error: -fcgl is not supported"),
        ("[1, 4]", "[]", "shaders.toml:9:45: error: the list needs at least one value"),
        ("LIGHTS = 4", "LIGHTS = 5", "shaders.toml:10:36: error: `LIGHTS` is never 5"),
        ("[false, true]", "[0, false]", "shaders.toml:13:10: error: `plain.UNUSED-0` would overwrite"),
        ("\"plain.hlsl\"", "\"plain.hlsl", "shaders.toml:13:"),
    ] {
        let project = project();
        project.edit("shaders.toml", old, new);
        project.hlslc(&format!("{BUILD} --message-format=short")).fails_with(message);
    }
}

#[test]
fn a_list_of_jobs_has_any_ids_and_its_own_folders() {
    let project = Project::new(&[("game/a.hlsl", PIXEL_SHADER)]);
    let jobs = [
        json!({"id": "fx/a", "args": ["-T", "ps_6_0", "a.hlsl", "-Fh", "a.h"], "cwd": "game", "owner": "anyone"}),
        json!({"id": 7, "args": ["-T", "ps_6_0", "game/a.hlsl"]}),
        json!({"id": "../\"up\" $1", "args": ["-T", "ps_6_0", "game/a.hlsl"]}),
    ];
    project.write("jobs.jsonl", format!("\u{FEFF}{}\r\n\r\n{}\r\n{}", jobs[0], jobs[1], jobs[2]));
    project.hlslc("build --jobs jobs.jsonl --out out").succeeds();
    let escaped = if cfg!(windows) { "%2E%2E/%22up%22 $1.dxil" } else { "%2E./%22up%22 $1.dxil" };
    assert_eq!(project.names("out"), [escaped, "7.dxil", "fx/a.dxil", "index.json"]);
    assert!(project.text("game/a.h").contains("g_main[]"));

    project.write("jobs.jsonl", format!("{}\n{{\"id\": 1}}", jobs[0]));
    project.hlslc("build --jobs jobs.jsonl --out out").fails_with("jobs.jsonl:2:").says("missing field `args`");
}

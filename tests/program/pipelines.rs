//! Checked pipelines.
//!
//! Each file in `pipelines/` is a source whose comments that start with `//>` are its manifest. A build must print
//! exactly what the `.stderr` file beside it has, or nothing if there is none.

use std::fs;
use std::path::Path;

use crate::build::BUILD;
use crate::project::{CHECKOUT, Project};

fn project_of(source: &str) -> Project {
    let lines = source.lines().filter_map(|line| line.strip_prefix("//> "));
    Project::new(&[("a.hlsl", source), ("shaders.toml", &lines.map(|line| format!("{line}\n")).collect::<String>())])
}

#[test]
fn each_kind_of_mismatch_has_its_whole_message() {
    let files = fs::read_dir(Path::new(CHECKOUT).join("tests/program/pipelines")).unwrap();
    let paths = files.map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "hlsl")) {
        let project = project_of(&fs::read_to_string(&path).unwrap());
        let cold = project.hlslc(&format!("{BUILD} --quiet"));
        assert!(project.index().iter().all(|shader| shader["file"].is_string()), "{}", cold.stderr);
        let stored = path.with_extension("stderr");
        if std::env::var_os("HLSLC_BLESS").is_some() && stored.exists() {
            fs::write(&stored, &cold.stderr).unwrap();
        }
        let expected = fs::read_to_string(stored).unwrap_or_default();
        assert_eq!(cold.stderr, expected, "{}", path.display());
        assert_eq!(cold.code, Some(expected.contains("error: ").into()), "{}", path.display());
        let warm = project.hlslc(&format!("{BUILD} --quiet"));
        assert_eq!((warm.code, warm.stderr), (cold.code, cold.stderr), "from the cache, {}", path.display());
    }
}

#[test]
fn declarations_are_shown_in_their_own_files_and_the_bindings_wait() {
    let manifest = "[defaults]\nargs = ['-Qstrip_reflect']\n\
                    [[shader]]\nsource = 'vs.hlsl'\nprofile = 'vs_6_0'\n[[shader]]\nsource = 'ps.hlsl'\nprofile = 'ps_6_0'\n\
                    [[pipeline]]\nshaders = ['ps', 'vs']";
    let project = Project::new(&[
        ("game/shaders.toml", manifest),
        ("game/out.h", "\u{FEFF}// é\r\nstruct Out { float4 p : SV_Position; float2 uv : UV; };"),
        ("game/vs.hlsl", "#include \"out.h\"\nOut main() { return (Out)0; }"),
        (
            "game/ps.hlsl",
            "#line 70 \"graph.mat\"\nfloat4 main(float4 p : SV_Position, int2 uv : UV) : SV_Target { return 0; }",
        ),
    ]);
    let ended = project.hlslc("build game/shaders.toml --out out --cpp-header shaders.h --message-format=short");
    let ended =
        ended.fails_with("graph.mat:70:47: error: `UV0` is `int2`").says("out.h:2:50: note: the vertex shader's");
    ended.says("Failed pipelines: ps + vs\n2 compiled");
    assert!(project.path("out/ps.dxil").exists() && !project.path("shaders.h").exists());
}

#[test]
fn two_files_that_give_one_register_to_different_buffers_clash_unless_the_stages_are_separate() {
    let manifest = "[[shader]]\nsource = 'vs.hlsl'\nprofile = 'vs_6_0'\n[[shader]]\nsource = 'ps.hlsl'\nprofile = 'ps_6_0'\n\
                    [[pipeline]]\nshaders = ['vs', 'ps']";
    let project = Project::new(&[
        ("shaders.toml", manifest),
        ("vs.hlsl", "cbuffer VSData : register(b0) { float4 a; };\nfloat4 main() : SV_Position { return a; }"),
        ("ps.hlsl", "cbuffer PSData : register(b0) { float4 b; };\nfloat4 main() : SV_Target { return b; }"),
    ]);
    project.hlslc(BUILD).fails_with("error: b0 in space 0 is `PSData` in the pixel shader, but `VSData` in the vertex");
    project.write("shaders.toml", format!("{manifest}\nseparate_registers = true"));
    assert_eq!(project.hlslc(&format!("{BUILD} --quiet")).succeeds().stderr, "");
}

#[test]
fn the_start_of_the_manual_does_what_it_says() {
    let page = fs::read_to_string(Path::new(CHECKOUT).join("docs/building.md")).unwrap();
    let blocks: Vec<&str> =
        page.split("```").skip(1).step_by(2).filter_map(|it| Some(it.split_once('\n')?.1)).collect();
    let project = Project::new(&[("lit.hlsl", blocks[0]), ("shaders.toml", blocks[1])]);
    let command = blocks[2].strip_prefix("hlslc ").unwrap();
    assert!(!project.hlslc(command).succeeds().stderr.contains("warning"));
    assert!(project.text("out/shaders.h").contains("find(bool fog)"));
    project.edit("lit.hlsl", "Varyings input", "Varyings input, float2 uv : UV");
    let message = "the pixel shader reads `UV0`, which the vertex shader does not write";
    project.hlslc(command).fails_with(message);
    assert!(page.contains(message));
}

#[test]
fn stages_that_cannot_go_together_are_refused() {
    let stages = ["vs", "hs", "gs", "ps", "cs", "ms", "as", "lib"].map(|stage| format!("{stage} = '{stage}_6_5'"));
    let shaders = format!("[[shader]]\nsource = 'a.hlsl'\nentries = {{ vs2 = 'vs_6_0', {} }}", stages.join(", "));
    for (rest, message) in [
        ("['a_vs', 'a_vs2']", "5:20: error: `a_vs` and `a_vs2` are both vertex shaders"),
        ("['a_vs', 'a_hs', 'a_ps']", "5:11: error: a hull shader and a domain shader need each other"),
        ("['a_cs', 'a_ps']", "a compute shader is alone in its pipeline"),
        ("['a_ms', 'a_gs']", "a mesh shader goes only with an amplification and a pixel shader"),
        ("['a_as', 'a_ps']", "an amplification shader needs a mesh shader"),
        ("['a_ps']", "a pipeline needs a vertex, mesh or compute shader"),
        ("[]", "a pipeline needs a vertex, mesh or compute shader"),
        ("['a_lib']", "`a_lib` is no stage of a graphics or compute pipeline"),
        ("['vs']", "there is no shader `vs`; did you mean `a_vs`?"),
        ("['a_vs']\nroot_signature = 'ROOT'", "there is no shader `ROOT` (a root signature is a [[shader]] with"),
    ] {
        let project = Project::new(&[("shaders.toml", &format!("{shaders}\n[[pipeline]]\nshaders = {rest}"))]);
        project.hlslc(&format!("{BUILD} --message-format=short")).fails_with(message);
    }
}

//! Handing SPIR-V, Metal and newer shader models to the user's own DXC, for which a script stands in.

use std::fs;
use std::process::Command;

use dxil::container::{self, Container, Part};
use serde_json::json;

use crate::project::{HLSLC, PIXEL_SHADER, Project, Run, run};

const VARIABLE: &str = "HLSLC_ORIGINAL_DXC";
const ECHO: &str = r#"printf '[%s]' "$@"; echo complaint >&2; exit 7"#;
/// Each output is its option and the files that `reads` lists, which is also the answer to `-M`.
const COMPILER: &str = r#"
case "$*" in *-M) printf 'a.hlsl: '; sed '$!s/$/ \\/' reads; exit;; esac
while [ $# -gt 0 ]; do
    case $1 in
        -Fo|-Fc|-Fh) { echo "$1"; cat $(cat reads); } > "$2";;
        -fail) echo 'a.hlsl:1:1: error: no' >&2; exit 5;;
    esac
    shift
done"#;
const SOURCE: &str = "#ifdef __spirv__\n#include \"vulkan.h\"\n#endif\n";

fn install(project: &Project, path: &str, script: &str) {
    // A file that this process has open for writing cannot be run while another test forks.
    project.write("script", format!("#!/bin/sh\n{script}\n"));
    run(&mut project.command("chmod", "+x script")).succeeds();
    fs::create_dir_all(project.path(path).parent().unwrap()).unwrap();
    run(&mut project.command("cp", &format!("script {path}"))).succeeds();
}

fn with_original(project: &Project, words: &str) -> Command {
    let mut command = project.command(HLSLC, words);
    command.env(VARIABLE, project.path("ms"));
    command
}

fn project_to_build() -> Project {
    let files = [("a.hlsl", SOURCE), ("second/vulkan.h", "// one\n"), ("reads", "a.hlsl\nsecond/vulkan.h\n")];
    let project = Project::new(&files);
    install(&project, "ms/bin/dxc", COMPILER);
    project
}

fn build(project: &Project, words: &str) -> Run {
    let arguments: Vec<_> =
        "-T ps_6_0 -spirv -I first -I second a.hlsl".split(' ').chain(words.split_whitespace()).collect();
    project.write("jobs.jsonl", json!({"id": "a", "args": arguments}).to_string());
    run(&mut with_original(project, "build --jobs jobs.jsonl --out out"))
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn the_original_gets_the_arguments_and_gives_the_streams_and_status() {
    for path in ["ms/dxc", "ms/bin/dxc"] {
        let project = Project::new(&[("flags", "-spirv -fcgl")]);
        install(&project, path, ECHO);
        for words in ["-T ps_6_0 -spirv -unheard-of a.hlsl", "-metal a.hlsl", "/Tcs_6_10 a.hlsl", "@flags a.hlsl"] {
            let ended = run(&mut with_original(&project, words));
            assert_eq!(ended.stdout, format!("[{}]", words.replace(' ', "][")));
            assert_eq!((ended.code, ended.stderr.as_str()), (Some(7), "complaint\n"));
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn a_compile_with_a_depfile_gets_its_object_too() {
    let project = project_to_build();
    // Like DXC, this knows no --message-format, and writes nothing but the depfile if it is asked for one.
    install(&project, "ms/bin/dxc", &format!("case \"$*\" in *--message*) exit 1;; *-MF*) exit;; esac\n{COMPILER}"));
    let words = "-T ps_6_0 -spirv --message-format=short -I second a.hlsl -Fo a.spv -MF a.d";
    assert_eq!(run(&mut with_original(&project, &format!("{words} -fail"))).code, Some(5));
    assert!(!project.path("a.d").exists());
    run(&mut with_original(&project, words)).succeeds();
    assert_eq!(project.text("a.spv"), format!("-Fo\n{SOURCE}// one\n"));
    assert_eq!(project.text("a.d"), "a.spv: a.hlsl \\\n second/vulkan.h\n");
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn a_pipeline_with_a_shader_of_the_original_is_said_to_be_unchecked() {
    let project = project_to_build();
    let manifest = "[[shader]]\nsource = 'a.hlsl'\nprofile = 'cs_6_0'\nincludes = ['second']\nargs = ['-spirv']\n\
                    [[pipeline]]\nshaders = ['a']";
    project.write("shaders.toml", manifest);
    let mut build = with_original(&project, "build shaders.toml --out out --cpp-header out/shaders.h");
    run(&mut build).succeeds().says("warning: the pipeline `a` is not checked");
    assert!(project.text("out/shaders.h").contains("\"a.dxil\""));
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn a_container_of_a_newer_model_is_read_by_the_original() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    install(&project, "ms/dxc", ECHO);
    project.compile("-T ps_6_9 a.hlsl");
    run(&mut with_original(&project, "-dumpbin compiled.dxil")).succeeds();
    project.write("newer.dxil", Container::of_part(Part::PROGRAM, vec![0x6a, 0, 0, 0]).to_bytes());
    assert_eq!(run(&mut with_original(&project, "-dumpbin newer.dxil")).stdout, "[-dumpbin][newer.dxil]");
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn no_other_compile_is_handed_over() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER), ("wrong.hlsl", "blue")]);
    install(&project, "ms/dxc", ECHO);
    run(&mut with_original(&project, "-T ps_6_9 a.hlsl -fvk-b-shift 0 all -fspv-reflect -Fo -spirv")).succeeds();
    run(&mut with_original(&project, "-T ps_6_0 wrong.hlsl")).fails_with("blue");
    run(&mut with_original(&project, "-T ps_6_0 a.hlsl -fcgl")).fails_with("-fcgl is not supported");
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn it_is_found_beside_the_program_and_nowhere_by_chance() {
    let project = Project::new(&[("sdk/keep", "")]);
    project.link("sdk/dxc", HLSLC);
    ["dxc", "bin/dxc", "dxc-original/dxc"].iter().for_each(|path| install(&project, path, ECHO));
    let attempt =
        || run(project.command(project.path("sdk/dxc"), "-spirv").env(VARIABLE, "").env("PATH", project.path("bin")));
    attempt().fails_with("sdk/dxc-original`, or name their folder in HLSLC_ORIGINAL_DXC");
    install(&project, "sdk/dxc-original/dxc", ECHO);
    assert_eq!(attempt().code, Some(7));
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn hlslc_is_never_its_own_original() {
    let project = Project::new(&[("ms/keep", "")]);
    project.link("ms/dxc", HLSLC);
    run(&mut with_original(&project, "-spirv")).fails_with("ms` does not have them");
    project.remove("ms/dxc");
    install(&project, "ms/dxc", r#"exec "$HLSLC" "$@""#);
    run(&mut with_original(&project, "-spirv")).fails_with("runs hlslc");
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn a_build_reuses_a_result_until_a_source_or_the_original_changes() {
    let project = project_to_build();
    build(&project, "-Fc a.txt -MF a.d").succeeds().says("1 compiled");
    assert_eq!(project.text("out/a.dxil"), format!("-Fo\n{SOURCE}// one\n"));
    assert!(project.text("a.txt").starts_with("-Fc\n"));
    assert_eq!(project.text("a.d"), "a.txt: a.hlsl \\\n second/vulkan.h\n");
    let changes: [&dyn Fn(); 4] = [
        &|| project.edit("second/vulkan.h", "one", "two"),
        &|| project.write("first/vulkan.h", ""),
        &|| project.write("ms/lib/libdxcompiler.so", "new"),
        &|| install(&project, "ms/bin/dxc", &format!("{COMPILER}\n# new")),
    ];
    for change in changes {
        build(&project, "").succeeds();
        build(&project, "").succeeds().says("1 cached");
        change();
        build(&project, "").succeeds().says("1 compiled");
        project.write("reads", format!("a.hlsl\n{}\n", project.index()[0]["dependencies"][1].as_str().unwrap()));
    }
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn a_file_that_only_the_original_reads_is_a_dependency_and_prevents_reuse() {
    let project = project_to_build();
    project.write("newer.h", "");
    project.edit("reads", "a.hlsl\n", "a.hlsl\nnewer.h\n");
    build(&project, "").succeeds();
    build(&project, "").succeeds().says("1 compiled");
    assert_eq!(project.index()[0]["dependencies"], json!(["a.hlsl", "second/vulkan.h", "newer.h"]));
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn a_binding_table_is_a_dependency() {
    let project = project_to_build();
    for table in ["first", "second"] {
        project.write("table.csv", table);
        build(&project, "-import-binding-table table.csv").succeeds().says("1 compiled");
    }
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn the_original_replaces_neither_an_input_nor_the_last_good_output() {
    let project = project_to_build();
    build(&project, "").succeeds();
    let good = project.read("out/a.dxil");
    project.edit("second/vulkan.h", "one", "two");
    build(&project, "-Fh second/vulkan.h").fails_with("is the source or another input");
    build(&project, "-Fc a.txt -fail").fails_with("a.hlsl:1:1: error: no");
    assert_eq!(project.text("second/vulkan.h"), "// two\n");
    assert!(project.read("out/a.dxil") == good && !project.path("a.txt").exists());
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn a_manifest_mixes_both_compilers() {
    let project = project_to_build();
    project.write("lit.hlsl", PIXEL_SHADER);
    let ours = "[[shader]]\nsource = 'lit.hlsl'\nprofile = 'ps_6_0'\n";
    project.write("shaders.toml", format!("{ours}[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_10'\nargs = ['-new']"));
    run(project.command(HLSLC, "build shaders.toml --out out").env_remove(VARIABLE))
        .fails_with(VARIABLE)
        .says("1 failed");
    run(&mut with_original(&project, "build shaders.toml --out out")).succeeds();
    assert!(project.read("out/lit.dxil").starts_with(b"DXBC") && project.read("out/a.dxil").starts_with(b"-Fo"));
}

#[test]
#[cfg_attr(windows, ignore = "its stand-in is a shell script")]
fn a_pdb_has_the_name_that_the_job_gives_it() {
    let project = project_to_build();
    project.write("lit.hlsl", PIXEL_SHADER);
    project.compile("-T ps_6_0 lit.hlsl");
    let script = r#"for word; do case $last in -Fo) cp compiled.dxil "$word";; -Fd) echo pdb > "$word"1f.pdb;; esac; last=$word; done"#;
    install(&project, "ms/bin/dxc", script);
    build(&project, "-Zi -Fd symbols/").succeeds();
    build(&project, "-Zi -Fd a.pdb").succeeds();
    assert_eq!([project.text("symbols/1f.pdb"), project.text("a.pdb")], ["pdb\n"; 2]);
    let object = project.read("out/a.dxil");
    assert_eq!(Container::parse(&object).unwrap().debug_name().as_deref(), Some("a.pdb"));
    assert!(container::is_signed(&object));
}

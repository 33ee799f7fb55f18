//! dxc's spellings of options, and the files that they ask for.

use std::io::Write;
use std::process::Stdio;

use dxil::container::{Container, Part};

use crate::project::{HLSLC, PIXEL_SHADER, Project, run};

const WITH_ROOT_SIGNATURE: &str = r#"
#define COVERING "CBV(b0)"
#define OTHER "CBV(b1)"
float4 tint;
float4 main() : SV_Target { return tint; }
"#;

fn project() -> Project {
    Project::new(&[("a.hlsl", PIXEL_SHADER), ("root.hlsl", WITH_ROOT_SIGNATURE)])
}

fn has_part(container: &[u8], part: Part) -> bool {
    Container::parse(container).unwrap().part(part).is_some()
}

#[test]
fn all_spellings_give_one_container() {
    let project = Project::new(&[("my shaders/a.hlsl", "float4 shade() : SV_Target { return K; }")]);
    project.write("arguments", "\u{FEFF}-T ps_6_0\r\n-E shade \"-DK=1 + 2\"\r\n\"my shaders/a.hlsl\"\r\n");
    let spellings: [&[&str]; 4] = [
        &["-T", "ps_6_0", "-E", "shade", "-D", "K=3", "-HV", "2021", "my shaders/a.hlsl"],
        &["/Tps_6_0", "/Eshade", "/DK=3", "/nologo", "my shaders/a.hlsl"],
        &["my shaders/a.hlsl", "-T ps_6_0", "-E shade", "-D K=3", "-HV 2021", "", "-D", ""],
        &["@arguments"],
    ];
    let containers = spellings.map(|arguments| {
        run(project.command(HLSLC, "-Fo a.dxil").args(arguments)).succeeds();
        project.read("a.dxil")
    });
    assert!(containers[0].starts_with(b"DXBC"));
    assert!(containers.iter().all(|container| *container == containers[0]));
}

#[test]
fn bad_options_are_named() {
    let project = project();
    for (words, message) in [
        ("-T ps_6_0 a.hlsl -spirv", "-spirv is not supported by hlslc itself"),
        ("-T ps_6_0 a.hlsl -Qstrip_reflct", "did you mean `-Qstrip_reflect`?"),
        ("-T ps_6_0 a.hlsl -Fo", "-Fo needs a value"),
        ("-T ps_7_0 a.hlsl", "-T `ps_7_0`: expected"),
        ("-T ps_6_0 a.hlsl -Zpr -Zpc", "exclude each other"),
        ("-T ps_6_0 a.hlsl -enable-16bit-types", "needs shader model 6.2"),
        ("a.hlsl", "no target profile"),
        ("-T ps_6_0", "no input file"),
        ("-T ps_6_0 missing.hlsl", "file `missing.hlsl` not found"),
        ("@missing.txt", "cannot read `missing.txt`"),
    ] {
        project.hlslc(words).fails_with(message);
    }
}

#[test]
fn help_version_and_completions_are_printed() {
    let project = project();
    project.hlslc("--help").succeeds().says("\nOutputs:\n  -Fo FILE");
    project.hlslc("--version").succeeds().says(env!("CARGO_PKG_VERSION"));
    project.hlslc("build --help").succeeds().says("--cache <DIR>");
    project.hlslc("completions bash").succeeds().says("Qstrip_debug");
}

#[test]
fn the_disassembly_is_printed_only_when_no_output_is_named() {
    let project = project();
    let printed = project.hlslc("-T ps_6_0 a.hlsl").succeeds().says("@dx.op.storeOutput").stdout;
    assert_eq!(project.hlslc("-T ps_6_0 a.hlsl -Fo a.dxil -Fc a.txt").succeeds().stdout, "");
    assert_eq!(project.text("a.txt"), printed);
    assert_eq!(project.hlslc("-dumpbin a.dxil").succeeds().stdout, printed);
}

#[test]
fn the_source_can_come_from_the_standard_input() {
    let project = project();
    let mut child = project.command(HLSLC, "-T ps_6_0 - -Fo piped.dxil").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(PIXEL_SHADER.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(project.read("piped.dxil"), project.compile("-T ps_6_0 a.hlsl"));
}

#[test]
#[cfg_attr(target_env = "msvc", ignore = "it gives GCC's options to `c++`")]
fn a_header_compiles_to_the_containers_bytes_whatever_the_source_is_called() {
    let source = if cfg!(windows) { "a $#.hlsl" } else { "a */ \"$#??/.hlsl" };
    let project = Project::new(&[(source, PIXEL_SHADER)]);
    run(project.command(HLSLC, "-T ps_6_0 -Zi -Qembed_debug -Fo a.dxil -Fh a.h -Vn g_lit").arg(source)).succeeds();
    project.write(
        "copy.cpp",
        "#include <cstdio>\n#include \"a.h\"\nint main() { fwrite(g_lit, 1, sizeof g_lit, fopen(\"copy.dxil\", \"wb\")); }",
    );
    run(&mut project.command("c++", "-std=c++11 -Wall -Werror copy.cpp -o copy")).succeeds();
    run(&mut project.command(project.path("copy"), "")).succeeds();
    assert_eq!(project.read("copy.dxil"), project.read("a.dxil"));
}

#[test]
#[ignore = "needs make; `./x test` runs it"]
fn one_run_writes_the_object_and_a_depfile_that_make_understands() {
    let header = "odd $1 #2/é 1.hlsli";
    let project = Project::new(&[(header, PIXEL_SHADER), ("a.hlsl", &format!("#include \"{header}\""))]);
    project.write("Makefile", "a.dxil:\n\t\"$$HLSLC\" -T ps_6_0 a.hlsl -Fo a.dxil -MD -MF a.d\n-include a.d\n");
    let make = || drop(run(&mut project.command("make", "")).succeeds());
    assert_eq!(project.written_by("", make), ["a.d", "a.dxil"]);
    assert_eq!(project.text("a.d"), "a.dxil: a.hlsl \\\n odd\\ $$1\\ \\#2/é\\ 1.hlsli\n");
    assert_eq!(project.written_by("", make), [""; 0]);
    project.edit(header, "2", "3");
    assert_eq!(project.written_by("", make), ["a.d", "a.dxil"]);
}

#[test]
fn includes_can_be_listed_and_the_preprocessed_source_gives_the_same_program() {
    let project =
        Project::new(&[("a.hlsl", "#include <b.h>"), ("lib/b.h", "#include \"c.h\""), ("lib/c.h", PIXEL_SHADER)]);
    assert_eq!(
        project.hlslc("-T ps_6_0 -I lib -M a.hlsl").succeeds().stdout,
        "a.hlsl: a.hlsl \\\n lib/b.h \\\n lib/c.h\n"
    );
    assert_eq!(project.hlslc("-T ps_6_0 -I lib -H a.hlsl -Fo a.dxil").succeeds().stdout, ". lib/b.h\n.. lib/c.h\n");
    for (words, file) in [("-P a.hlsl", "a.i"), ("-P -Fi new.txt a.hlsl", "new.txt"), ("-P old.txt a.hlsl", "old.txt")]
    {
        project.hlslc(&format!("-I lib {words}")).succeeds();
        assert_eq!(project.compile(&format!("-T ps_6_0 {file}")), project.read("a.dxil"));
    }
}

#[test]
fn root_signatures_are_compiled_attached_checked_and_extracted() {
    let project = project();
    project.hlslc("-T rootsig_1_1 -E COVERING root.hlsl -Fo covering.bin").succeeds();
    project.hlslc("-T rootsig_1_1 -E OTHER root.hlsl -Fo other.bin").succeeds();
    project
        .hlslc("-T ps_6_0 root.hlsl -rootsig-define COVERING -Qstrip_rootsignature -Frs a.bin -Fo a.dxil")
        .succeeds();
    assert_eq!(project.read("a.bin"), project.read("covering.bin"));
    assert!(!has_part(&project.read("a.dxil"), Part::ROOT_SIGNATURE));

    project.hlslc("-dumpbin a.dxil -verifyrootsignature covering.bin").succeeds();
    project.hlslc("-dumpbin a.dxil -verifyrootsignature other.bin").fails_with("other.bin");
    project.hlslc("-T ps_6_0 root.hlsl -rootsig-define OTHER").fails_with("root signature");
    project.hlslc("-dumpbin a.dxil -setrootsignature covering.bin -Fo b.dxil").succeeds();
    assert_eq!(project.compile("-dumpbin b.dxil -extractrootsignature"), project.read("covering.bin"));
}

#[test]
fn parts_are_added_stripped_and_written_apart() {
    let project = project();
    project.write("note", "mine");
    project.hlslc("-T ps_6_0 root.hlsl -setprivate note -Qstrip_reflect -Fre a.refl -Fsh a.hash -Fo a.dxil").succeeds();
    assert!(!has_part(&project.read("a.dxil"), Part::REFLECTION) && project.read("a.refl").starts_with(b"STAT"));
    assert!(project.read("a.dxil").windows(20).any(|bytes| bytes == project.read("a.hash")));
    project.hlslc("-dumpbin a.dxil -getprivate copy").succeeds();
    assert_eq!(project.text("copy"), "mine");
    assert!(!has_part(&project.compile("-dumpbin a.dxil -Qstrip_priv"), Part::PRIVATE));
}

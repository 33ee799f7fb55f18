//! Users' text stays text, in what hlslc reads and in what it writes for other programs.

use serde_json::json;

use crate::project::{HLSLC, PIXEL_SHADER, Project, run};

#[test]
fn a_path_that_make_would_take_for_syntax_is_refused() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    for target in ["a;b", "a|b", "a\n\tb", "a!=b"] {
        run(project.command(HLSLC, "-T ps_6_0 a.hlsl -MF a.d -Fo").arg(target))
            .fails_with("cannot be written in a depfile");
    }
    project.write("x;y/b.h", "");
    project.write("b.hlsl", "#include <b.h>");
    project.hlslc("-M b.hlsl -I x;y").fails_with("\"x;y/b.h\" cannot be written in a depfile");
    assert_eq!(project.names(""), ["a.hlsl", "b.hlsl", "x;y/b.h"]);
}

#[test]
fn an_id_is_no_workflow_command() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    let job = |id, entry| json!({"id": id, "args": ["-T", "ps_6_0", "a.hlsl", "-E", entry]});
    project
        .write("jobs.jsonl", format!("{}\n{}", job("a\n::notice::x", "main"), job("b\r::notice::##[group]", "none")));
    for format in ["github", "human", "short"] {
        let build = format!("build --jobs jobs.jsonl --out {format} --slowest --message-format {format}");
        let run = project.hlslc(&build).fails_with(r"built a\n::notice::x");
        let log = run.stdout + &run.stderr;
        assert!(!log.split(['\n', '\r']).any(|line| line.starts_with("::notice") || line.contains("##[")), "{log}");
    }
}

#[test]
fn the_array_in_a_header_has_a_valid_name() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    for name in ["2d_blur", "a:b", "a::", "default", "x²", "a-b"] {
        project.hlslc(&format!("-T ps_6_0 a.hlsl -Fh a.h -Vn {name}")).fails_with("expected a C or C++ name");
    }
    assert!(project.hlslc("-T ps_6_0 a.hlsl -Fh - -Vn Fx::été").succeeds().stdout.contains(" Fx::été[] ="));
    assert!(project.hlslc("-T lib_6_3 a.hlsl -Fh - -E a.b;c").succeeds().stdout.contains(" g_a_b_c[] ="));
}

#[test]
fn nothing_in_a_response_file_vanishes() {
    let project = Project::new(&[("a.hlsl", "float4 main() : SV_Target { return B; }")]);
    let expected = project.compile("-T ps_6_0 a.hlsl -DB=1");
    for words in ["-I \"\" -DB=1", "-DA=1\u{A0}-DB=1", "-I \"C:\\inc\\\\\"\r\n-DB=1"] {
        project.write("flags", words);
        assert_eq!(project.compile("-T ps_6_0 a.hlsl @flags"), expected, "{words}");
    }
    let mistakes: [(&[u8], &str); 4] = [
        (b"-DA\r\n-I \"C:\\inc\\\"\r\n-DB=1 -I \"x\\\"", "`flags`, line 2: a quote is not closed"),
        (b"-I \"C:\\a\\\" -DB=1 -I \"C:\\b\\\"", "has a quote in it"),
        (b"-DA=1\xA0-DB=1", "`flags`, line 1: this is not UTF-8"),
        (b"-\0D\0B\0", "byte order mark"),
    ];
    for (bytes, message) in mistakes {
        project.write("flags", bytes);
        project.hlslc("-T ps_6_0 a.hlsl @flags").fails_with(message);
    }
}

#[test]
fn a_comment_in_shift_jis_that_swallows_a_line_is_reported() {
    let project = Project::new(&[]);
    project.write("a.hlsl", [b"// \x95\x5C\r\nfloat lost;\r\n", PIXEL_SHADER.as_bytes()].concat());
    project.hlslc("-T ps_6_0 a.hlsl").succeeds().says("swallows the next line").says("a.hlsl:1:");
}

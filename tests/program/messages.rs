//! The formats of messages, and the options that control warnings.

use serde_json::{Value, json};

use crate::project::{PIXEL_SHADER, Project};

#[test]
fn each_format_gives_the_place_and_the_includer() {
    let project = Project::new(&[("a.hlsl", "\n#include \"b.h\"\n"), ("b.h", "#error 50% \"off\"\n")]);
    let shown = |format: &str| {
        project.hlslc(&format!("-T ps_6_0 -P a.hlsl --message-format={format}")).fails_with("#error 50%").stderr
    };
    assert_eq!(
        shown("human"),
        "error: #error 50% \"off\"\n  --> b.h:1:2\n  |\n1 | #error 50% \"off\"\n  |  ^^^^^\n  |\n  = included from a.hlsl:2:10\n\n"
    );
    assert_eq!(shown("short"), "b.h:1:2: error: #error 50% \"off\"\na.hlsl:2:10: note: included from here\n");
    assert_eq!(shown("msvc"), "b.h(1,2): error: #error 50% \"off\"\na.hlsl(2,10): note: included from here\n");
    assert_eq!(shown("github"), "::error file=b.h,line=1,col=2::#error 50%25 \"off\"\n");
    let message: Value = serde_json::from_str(&shown("json")).unwrap();
    assert_eq!(message["version"], 1);
    assert_eq!(message["severity"], "error");
    assert_eq!(message["location"], json!({"file": "b.h", "line": 1, "column": 2}));
    assert_eq!(message["rendered"], shown("human"));
}

#[test]
fn options_and_pragmas_decide_what_a_warning_becomes() {
    let (ignore, deny) = (r#"ignored "-Wmacro-redefined""#, r#"error "-Wmacro-redefined""#);
    for (options, pragmas, outcome) in [
        ("", &[][..], "warning"),
        ("-WX", &[], "error"),
        ("-Werror=macro-redefined", &[], "error"),
        ("-WX -Wno-error=macro-redefined", &[], "warning"),
        ("-WX -Wno-macro-redefined", &[], ""),
        ("-WX -no-warnings", &[], ""),
        ("-WX", &[ignore], ""),
        ("", &[deny], "error"),
        ("", &["push", ignore, "pop"], "warning"),
    ] {
        let pragmas: String = pragmas.iter().map(|pragma| format!("#pragma dxc diagnostic {pragma}\n")).collect();
        let project = Project::new(&[("a.hlsl", &format!("{pragmas}#define A 1\n#define A 2\n{PIXEL_SHADER}"))]);
        let run = project.hlslc(&format!("-T ps_6_0 a.hlsl -Fo a.dxil --message-format=short {options}"));
        assert_eq!(run.stderr.split(": ").nth(1).unwrap_or(""), outcome, "{options} {pragmas}");
        assert_eq!(run.code, Some(i32::from(outcome == "error")));
        assert_eq!(project.path("a.dxil").exists(), outcome != "error");
    }
}

#[test]
fn messages_can_go_to_a_file_and_stop_at_a_limit() {
    let project = Project::new(&[("a.hlsl", &"#error no\n".repeat(30))]);
    project.hlslc("-T ps_6_0 a.hlsl -Fe errors.txt -ferror-limit=3 --message-format=short").fails_with("");
    assert_eq!(project.text("errors.txt").matches("#error no").count(), 3);
    assert!(project.text("errors.txt").contains("-ferror-limit=0 shows all"));
}

#[test]
fn clangs_layout_has_each_include_chain_once() {
    let header = "#define TINT blue\nfloat f() {\n\treturn TINT;\n}\nfloat g() { return red; }\n";
    let project = Project::new(&[("a.hlsl", "\n#include \"b.h\"\n"), ("b.h", "#include \"c.h\"\n"), ("c.h", header)]);
    let shown = project.hlslc("-T lib_6_3 a.hlsl -fdiagnostics-format=clang").fails_with("").stderr;
    let without_wording = |line: &str| line.split_inclusive("error:").next().unwrap().to_owned() + "\n";
    assert_eq!(
        shown.lines().map(without_wording).collect::<String>(),
        "\
In file included from a.hlsl:2:
In file included from b.h:1:
c.h:3:9: error:
        return TINT;
               ^
c.h:1:14: note: in macro `TINT`
#define TINT blue
             ^
c.h:5:20: error:
float g() { return red; }
                   ^
"
    );
}

#[test]
fn the_name_dxc_makes_clangs_layout_the_default() {
    let project = Project::new(&[("a.hlsl", "#error no\n")]);
    if cfg!(windows) {
        std::fs::copy(crate::project::HLSLC, project.path("dxc.exe")).unwrap();
    } else {
        project.link("dxc", crate::project::HLSLC);
    }
    let shown = |words| crate::project::run(&mut project.command(project.path("dxc"), words)).fails_with("").stderr;
    assert_eq!(shown("-P a.hlsl"), "a.hlsl:1:2: error: #error no\n#error no\n ^\n");
    assert_eq!(shown("-P a.hlsl --message-format=human"), project.hlslc("-P a.hlsl").stderr);
    assert_eq!(shown("-T"), "error: -T needs a value: -T PROFILE\n");
}

#[test]
fn messages_of_all_stages_are_in_the_order_of_the_source() {
    let source = "float f() { return blue; }\n#include \"b.h\"\n#warning third\n";
    let project = Project::new(&[("a.hlsl", source), ("b.h", "\n\n\n#warning second\n")]);
    let shown = project.hlslc("-T ps_6_0 a.hlsl --message-format=short").fails_with("").stderr;
    let places: Vec<_> =
        shown.lines().filter(|it| !it.contains("note:")).flat_map(|it| it.split(": ").next()).collect();
    assert_eq!(places[..3], ["a.hlsl:1:20", "b.h:4:2", "a.hlsl:3:2"]);
}

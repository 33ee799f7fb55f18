//! The record of what a compile read, as depfiles and the index show it.

use serde_json::json;

use crate::project::{PIXEL_SHADER, Project, run};

#[test]
fn the_depfile_and_the_index_list_every_input() {
    let source = format!("#if __has_include(\"found.h\") && !__has_include(\"not.h\")\n{PIXEL_SHADER}#endif");
    let project = Project::new(&[("a.hlsl", &source), ("inc/found.h", ""), ("data", "private")]);
    project.write("root.hlsl", "#define ROOT \"RootFlags(0)\"");
    project.hlslc("-T rootsig_1_1 -E ROOT root.hlsl -Fo root.bin").succeeds();
    project.write("outer", "-T ps_6_0 -I inc @inner");
    project.write("inner", "-setrootsignature root.bin -setprivate data");
    let inputs = ["a.hlsl", "inc/found.h", "root.bin", "data", "outer", "inner"];
    let rule = inputs.join(" \\\n ");

    project.hlslc("@outer a.hlsl -Fo a.dxil -MF a.d").succeeds();
    assert_eq!(project.text("a.d"), format!("a.dxil: {rule}\n"));
    assert_eq!(project.hlslc("@outer a.hlsl -M").succeeds().stdout, format!("a.hlsl: {rule}\n"));
    for summary in ["1 compiled", "1 cached"] {
        project.build_jobs(&[("a", "@outer a.hlsl -MF job.d")]).succeeds().says(summary);
        assert_eq!(project.index()[0]["dependencies"], json!(inputs));
        assert_eq!(project.index()[0]["absent"], json!(["found.h", "not.h", "inc/not.h"]));
        assert!(project.text("job.d").ends_with(&format!(": {rule}\n")));
        assert_eq!(project.read("out/a.dxil"), project.read("a.dxil"));
    }
}

#[test]
#[ignore = "needs make; `./x test` runs it"]
fn with_empty_rules_make_goes_on_when_a_header_is_deleted() {
    let headers = ["plain.h", "a b#$.h", "50%.h", "a=b.h"];
    let includes: String = headers.iter().map(|name| format!("#include \"{name}\"\n")).collect();
    let project = Project::new(&[("a.hlsl", &format!("{includes}{PIXEL_SHADER}"))]);
    headers.iter().for_each(|name| project.write(name, ""));
    project.write("Makefile", "a.dxil:\n\t\"$$HLSLC\" -T ps_6_0 a.hlsl -Fo a.dxil -MP -MF a.d\n-include a.d\n");
    let make = || drop(run(&mut project.command("make", "")).succeeds());
    make();
    assert_eq!(project.written_by("", make), [""; 0]);
    headers.iter().for_each(|name| project.remove(name));
    project.edit("a.hlsl", &includes, "");
    make();
    assert_eq!(project.text("a.d"), "a.dxil: a.hlsl\n");
}

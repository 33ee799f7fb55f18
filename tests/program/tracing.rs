//! `--print-after`, which shows the IR on its way through the passes.

use crate::project::{PIXEL_SHADER, Project};

fn headings(options: &str) -> Vec<String> {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    let run = project.hlslc(&format!("-T ps_6_0 a.hlsl -Fo a.dxil {options}")).succeeds();
    let text = run.stdout + &run.stderr;
    assert!(text.contains("fmul"), "{text}");
    text.lines().filter(|line| line.starts_with("; ***")).map(str::to_owned).collect()
}

#[test]
fn the_ir_is_printed_after_the_step_that_is_named() {
    assert_eq!(headings("--print-after codegen"), ["; *** IR after codegen ***"]);
    assert_eq!(headings("--print-after instcombine"), ["; *** IR after instcombine on main ***"]);
    let all = headings("--print-after-all");
    assert_eq!(all[..2], ["; *** IR after codegen ***", "; *** IR after guard-loops on main ***"]);
}

#[test]
fn a_misspelt_pass_is_refused() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER), ("a.ll", "")]);
    project.hlslc("-T ps_6_0 a.hlsl --print-after instcombin").fails_with("`instcombin`: there is no such pass");
    let run = project.hlslc("opt --passes legalize --print-after instcombin a.ll");
    assert_ne!(run.code, Some(0));
    run.says("there is no pass `instcombin`");
}

//! Permutations that have equal tokens, and so are compiled once.

use crate::project::Project;

const NARROWING: &str = "float3 f(float4 v) { return v; }";
const MAIN: &str = "float4 main(float4 v : V) : SV_Target { return f(v).xyzz; }";

/// Builds `source` with `P` as 0 and 1, in both orders. Each must end as its own compile does.
#[track_caller]
fn check(source: &str, more: &str, summary: &str) {
    for order in [["0", "1"], ["1", "0"]] {
        let project = Project::new(&[("a.hlsl", source)]);
        let words = order.map(|value| format!("-T ps_6_0 a.hlsl -DP={value} -Fe {value}.log {more}"));
        project.build_jobs(&[(order[0], &words[0]), (order[1], &words[1])]).says(summary);
        for ((value, words), entry) in order.iter().zip(words).zip(project.index()) {
            let alone = project.hlslc(&format!("{words} -Fe alone.log -Fo alone.dxil"));
            assert_eq!(project.text(&format!("{value}.log")), project.text("alone.log"));
            assert_eq!(entry["file"].is_string(), alone.code == Some(0));
            if alone.code == Some(0) {
                assert_eq!(project.read(&format!("out/{value}.dxil")), project.read("alone.dxil"));
            }
        }
    }
}

#[test]
fn each_has_its_warnings_at_its_own_places() {
    check(&format!("#if P\n{NARROWING}\n#else\n  {NARROWING}\n#endif\n{MAIN}"), "", "1 identical");
    check(&format!("#if P\n#warning only here\n#endif\n#define f(v) v\n{MAIN}"), "", "1 identical");
}

#[test]
fn each_has_its_own_pragmas() {
    let quiet = "#pragma dxc diagnostic ignored \"-Wconversion\"";
    let source = format!("#if P\n{quiet}\n#endif\n{NARROWING}\n#if !P\n{quiet}\n#endif\n{MAIN}");
    check(&source, "", "1 identical");
    check(&source, "-WX", "1 failed");
}

#[test]
fn a_warning_that_macros_hide_is_shown_for_the_twin_without_them() {
    let body = "#define TEST v.x == 1\n#if P\nTEST;\n#else\nv.x == 1;\n#endif";
    check(&format!("float4 main(float4 v : V) : SV_Target {{\n{body}\nreturn v; }}"), "-WX", "1 failed");
}

#[test]
fn each_has_its_own_warnings_from_the_back_end() {
    let unrolled = "[unroll] for (int i = 0; i < n; i++) v *= v;";
    let body = format!("#if P\n{unrolled}\n#else\n{unrolled}\n#endif");
    check(
        &format!("float4 main(float4 v : V, int n : N) : SV_Target {{\n{body}\nreturn v; }}"),
        "-HV 2016",
        "2 compiled",
    );
}

//! Past a limit comes an error at the source, with the figure that docs/limits.md gives.

use crate::project::Project;

const PAGE: &str = include_str!("../../docs/limits.md");

/// Compiles `declarations` and a `main` with `body`, which must exceed the limit in the row that starts with `row`.
#[track_caller]
fn exceeds(row: &str, declarations: &str, body: &str) {
    let line = PAGE.lines().find(|line| line.starts_with(&format!("| {row}"))).expect("the page has the row");
    let limit = line.rsplit('|').nth(1).unwrap().trim().replace(',', "");
    let source = format!("{declarations}\nuint main(uint x : X) : SV_Target {{ {body}; return x; }}");
    let run = Project::new(&[("a.hlsl", &source)]).hlslc("-T ps_6_0 a.hlsl --message-format=short");
    assert!(run.fails_with(&format!("limit of {limit} ")).stderr.starts_with("a.hlsl:"));
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

#[test]
fn preprocessor() {
    exceeds("Files included", "#include \"a.hlsl\"\n#include \"a.hlsl\"", "");
    exceeds("Bytes in one token", "", &"x".repeat(70_000));
    exceeds("Macro arguments", "#define F(x) x", &nested("F(", "x", ")", 300));
    exceeds("Macro arguments", &format!("#if {}\n#endif", nested("(", "1", ")", 300)), "");
}

#[test]
fn syntax() {
    exceeds("Brackets", "", &nested("(", "x", ")", 3000));
    exceeds("Brackets", "", &nested("{", "", "}", 3000));
    exceeds("Brackets", "", &nested("~", "x", "", 3000));
    exceeds("Operators", "", &nested("x+", "x", "", 100_001));
    exceeds("Branches", "", &"if (x); else ".repeat(50_001));
}

#[test]
fn types() {
    exceeds("Template instances that", "template <int N> int deeper() { return deeper<N + 1>(); }", "deeper<0>()");
    exceeds("Numbers in one array", "", "uint4 table[1 << 28]");
    exceeds("Numbers in one local", "", "uint table[1 << 25]; table[x] = 1; x = table[x + 1]");
}

#[test]
fn inlining_and_unrolling() {
    let chain: String = (0..8200).map(|n| format!("void f{}() {{ f{n}(); }}\n", n + 1)).collect();
    exceeds("Calls inside", &format!("void f0() {{}}\n{chain}"), "f8200()");
    let tree: String = (0..40).map(|n| format!("void f{}() {{ f{n}(); f{n}(); }}\n", n + 1)).collect();
    exceeds("Calls in one shader", &format!("void f0() {{}}\n{tree}"), "f40()");
    exceeds("Iterations of an `[unroll]` loop whose bounds", "", "[unroll] for (uint i = 0; i < 1000000000; ++i) {}");
}

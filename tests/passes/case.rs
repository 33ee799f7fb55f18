//! Generated functions, and the check that passes leave their results alone and nothing illegal in them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;

use crate::{opt, run, text_of};

const LAYOUT: &str = "target datalayout = \"e-i64:64-i128:128-n32\"\n";
const DECLARATIONS: &str = "declare void @begin(i32)\ndeclare void @emit(i32)\ndeclare i32 @opaque(i32)\n\
                            declare void @fill(ptr, i32, i32)\ndeclare void @dump(ptr, i32)\n";

/// Judges the text of a case before and after a pipeline.
type Check = fn(&str, &str) -> bool;

/// One function that is being generated.
pub struct Case {
    pub rng: Rng,
    pub number: u32,
    pub attributes: &'static str,
    pub globals: String,
    body: String,
    names: u32,
}

impl Case {
    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}_{}", self.number, self.names)
    }

    pub fn line(&mut self, instruction: impl AsRef<str>) {
        writeln!(self.body, "  {}", instruction.as_ref()).unwrap();
    }

    pub fn value(&mut self, instruction: impl AsRef<str>) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {}", instruction.as_ref()));
        name
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// An `i32` that the passes do not know.
    pub fn opaque(&mut self, number: u32) -> String {
        self.value(format!("call i32 @opaque(i32 {})", number as i32))
    }

    /// `first` or `second`, by a select or by a phi.
    pub fn either(&mut self, ty: &str, first: &str, second: &str) -> String {
        let bit = self.rng.u32(..2);
        let number = self.opaque(bit);
        let condition = self.value(format!("icmp eq i32 {number}, 0"));
        if self.rng.bool() {
            return self.value(format!("select i1 {condition}, {ty} {first}, {ty} {second}"));
        }
        let [yes, no, join] = [(); 3].map(|()| self.name());
        self.line(format!("br i1 {condition}, label %{yes}, label %{no}"));
        self.line(format!("{yes}: br label %{join}\n  {no}: br label %{join}\n  {join}:"));
        self.value(format!("phi {ty} [{first}, %{yes}], [{second}, %{no}]"))
    }

    fn text(&self) -> String {
        let Self { number, attributes, globals, body, .. } = self;
        format!(
            "{globals}define void @case{number}() {attributes} {{\n  call void @begin(i32 {number})\n{body}  ret void\n}}\n"
        )
    }
}

/// The widths of the integer types that a text names.
pub fn widths(text: &str) -> BTreeSet<u32> {
    let code = text.lines().map(|line| line.split(';').next().unwrap());
    let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_%@.".contains(c)));
    words.filter_map(|word| word.strip_prefix('i')?.parse().ok()).collect()
}

/// Generates `count` cases for each seed. After each pipeline they must print what they printed before, and pass that
/// pipeline's check.
pub fn check(count: u32, generate: impl Fn(&mut Case), pipelines: &[(&str, Check)]) {
    let seeds = std::env::var("PASSES_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let new_case = |number| {
            let rng = Rng::with_seed(seed << 32 | u64::from(number));
            let mut case = Case { rng, number, attributes: "", globals: String::new(), body: String::new(), names: 0 };
            generate(&mut case);
            case.text()
        };
        let cases: Vec<String> = (0..count).map(new_case).collect();
        let calls: String = (0..count).map(|number| format!("  call void @case{number}()\n")).collect();
        let module = format!("{LAYOUT}{DECLARATIONS}{}define i32 @main() {{\n{calls}  ret i32 0\n}}\n", cases.concat());
        let expected = execute(&module);
        assert_eq!(expected.len(), cases.len());
        for (passes, is_legal) in pipelines {
            let result = opt(passes, &module).unwrap_or_else(|error| panic!("{passes}, seed {seed}: {error}"));
            let found = execute(&result);
            for (number, before) in cases.iter().enumerate() {
                let after = result.split_once(&format!("@case{number}() ")).unwrap().1.split_once("\n}").unwrap().0;
                let context = || format!("{passes}, seed {seed}:\n{before}\n{after}");
                assert_eq!(found.get(number), Some(&expected[number]), "other values after {}", context());
                assert!(is_legal(before, after), "something illegal after {}", context());
            }
        }
    }
}

/// What each case prints.
fn execute(module: &str) -> Vec<String> {
    let mut lli = Command::new(concat!(env!("HLSLC_LLVM_BIN"), "/lli"));
    lli.args(["-O0", "--extra-module", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/passes/driver.ll")]);
    let printed = text_of(run(&mut lli, module.replace(LAYOUT, "").as_bytes())).unwrap();
    printed.split("case ").skip(1).map(|case| case.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// Whether a function has nothing that DXIL lacks.
pub fn is_legal(_: &str, after: &str) -> bool {
    let newer =
        ["@llvm.", "freeze", "poison", "fneg", "unreachable", "insertvalue", "phi ptr", " nsw", " nuw", " disjoint"];
    let chooses_pointer = |line: &str| line.contains("= select") && line.contains("ptr");
    widths(after).is_subset(&[1, 16, 32, 64].into())
        && !newer.iter().any(|word| after.contains(word))
        && !after.lines().any(chooses_pointer)
}

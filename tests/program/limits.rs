//! Past a limit comes an error at its cause, with the figure that docs/limits.md gives.

use dxil::container::{Container, Part, demangled};
use dxil::ir::{BinaryOp, Instruction, Opcode, TypeId};

use crate::project::{PIXEL_SHADER, Project, Run};

/// The description and the figure of each row in the page's first table.
fn rows() -> impl Iterator<Item = (&'static str, String)> {
    let lines = include_str!("../../docs/limits.md").lines().skip_while(|line| !line.starts_with("| ---")).skip(1);
    let cells = lines.map_while(|line| line.strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | "));
    cells.map(|(what, limit)| (what, limit.replace(',', "")))
}

/// Checks a run against the row that starts with `row`. The first message must start with `place`.
fn assert_exceeds(row: &str, place: &str, run: Run) {
    let (_, limit) = rows().find(|(what, _)| what.starts_with(row)).expect("the page has the row");
    let messages = run.fails_with("limit of ").says(&format!(" {limit} ")).stderr;
    assert!(messages.starts_with(place), "{messages:.500}");
}

/// Each test is the start of a row, where the error is, and the runs that go past the limit.
macro_rules! limits {
    ($($name:ident: $row:literal at $place:literal => $($run:expr),+;)+) => {
        $(#[test]
        fn $name() {
            $(assert_exceeds($row, $place, $run);)+
        })+

        #[test]
        fn every_row_has_a_test() {
            for (what, _) in rows() {
                assert!([$($row),+].iter().any(|row| what.starts_with(row)), "{what}");
            }
        }
    };
}

limits! {
    include_depth: "Files included" at "a.hlsl:1:" => declare("#include \"a.hlsl\"\n#include \"a.hlsl\"");
    inclusions: "Inclusions" at "b.h:" => include_often();
    tokens: "Tokens" at "a.hlsl:" => declare(&format!("#define F(x) {}\n{}", "x ".repeat(300), nested("F(", "0", ")", 3)));
    text: "GiB" at "a.hlsl:" => include_much();
    token_length: "Bytes in one token" at "a.hlsl:2:" => execute(&"x".repeat(70_000));
    preprocessor_nesting: "Macro arguments" at "a.hlsl:2:" =>
        compile("#define F(x) x", &nested("F(", "x", ")", 300)),
        declare(&format!("\n#if {}\n#endif", nested("(", "1", ")", 300)));

    nesting: "Brackets" at "a.hlsl:2:" =>
        execute(&nested("(", "x", ")", 3000)), execute(&nested("{", "", "}", 3000)), execute(&nested("~", "x", "", 3000));
    operators: "Operators" at "a.hlsl:2:" => execute(&nested("x+", "x", "", 100_001));
    branches: "Branches" at "a.hlsl:2:" => execute(&"if (x); else ".repeat(50_001));

    template_depth: "Template instances that" at "a.hlsl:1:" =>
        compile("template <int N> int deeper() { return deeper<N + 1>(); }", "deeper<0>()");
    template_instances: "Template instances in" at "a.hlsl:1:" => compile(
        "template <int D, int N> struct T { T<D - 1, 2 * N> a; T<D - 1, 2 * N + 1> b; }; \
         template <int N> struct T<0, N> {};",
        "T<17, 0> tree",
    );
    type_size: "Numbers in one array" at "a.hlsl:2:" => execute("uint4 table[1 << 28]"),
        compile("struct E {};", "E table[1 << 20][1 << 20]");
    fields: "Fields" at "a.hlsl:1:" => compile(&structs(30, "a, b"), "");
    type_depth: "Structs and arrays" at "a.hlsl:1:" => compile(&structs(300, "a"), "");
    variable_size: "Numbers in one local" at "a.hlsl:2:" => execute("uint table[1 << 25]; table[x] = 1; x = table[x + 1]");

    call_depth: "Calls inside" at "a.hlsl:" => compile(&callers("void", 8200, 1), "f8200()");
    calls: "Calls in one shader" at "a.hlsl:" => compile(&callers("void", 40, 2), "f40()");
    expressions: "Expressions" at "a.hlsl:2:" =>
        execute(&format!("[unroll] for (uint i = 0; i < 100000; ++i) {{ {} }}", "(void)x;".repeat(1000)));
    inlined_nesting: "Statements and expressions" at "a.hlsl:" => nest_through_calls();
    members: "Accesses" at "a.hlsl:2:" =>
        compile(&structs(15, "a, b"), "S15 p, q; [unroll] for (uint i = 0; i < 1000; ++i) p = q");
    instructions: "Instructions that" at "a.hlsl:2:" =>
        execute("uint4x4 m = x; [unroll] for (uint i = 0; i < 100000; ++i) m = m * m + m * m"),
        execute("Texture2D many[1 << 23]"),
        compile("struct S { Buffer<uint> b; } all[1 << 24];", "x = all[x].b[0]");
    kept_values: "Values of variables" at "a.hlsl:2:" => compile(
        "struct S { Texture2D many[1 << 17]; };",
        "S s; [unroll(1000)] for (uint i = 0; x > i; ++i) x ^= i",
    );
    counted_iterations: "Iterations of an `[unroll]` loop whose bounds" at "a.hlsl:2:" =>
        execute("[unroll] for (uint i = 0; i < 1000000000; ++i) {}");
    searched_iterations: "Iterations of an `[unroll]` loop whose end" at "a.hlsl:2:" =>
        execute("uint i = 0; [unroll] while (x != i) { x = 3 * x + 1; if (++i == 2000) break; }");
    linked_call_depth: "Linked calls" at "hlslc: error: inlining" => link(300, 1, 0);
    linked_instructions: "Instructions in" at "hlslc: error: inlining" => link(7, 2, 40_000);

    errors: "Errors" at "a.hlsl:2:" => execute(&"absent;".repeat(101));
    response_files: "Response files" at "error: `loop`" => Project::new(&[("loop", "@loop")]).hlslc("@loop");
    permutations: "Permutations" at "shaders.toml:2:" => permute(21);
}

const SHORT: &str = "--message-format=short";

/// Compiles `declarations`, and a `main` with `body` on the line after them.
fn compile(declarations: &str, body: &str) -> Run {
    let source = format!("{declarations}\nuint main(uint x : X) : SV_Target {{ {body}; return x; }}");
    Project::new(&[("a.hlsl", &source)]).hlslc(&format!("-T ps_6_0 a.hlsl -ferror-limit=0 -no-warnings {SHORT}"))
}

fn declare(declarations: &str) -> Run {
    compile(declarations, "")
}

fn execute(body: &str) -> Run {
    compile("", body)
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// The functions `f0` to `f{last}`, of which each calls the one before it so many times.
fn callers(prefix: &str, last: usize, calls: usize) -> String {
    let caller = |n: usize| format!("{prefix} f{}() {{ {} }}\n", n + 1, format!("f{n}();").repeat(calls));
    format!("{prefix} f0() {{}}\n{}", (0..last).map(caller).collect::<String>())
}

/// On one line, the structs `S0` to `S{last}`, of which each has these fields of the one before it.
fn structs(last: usize, fields: &str) -> String {
    (0..last).fold("struct S0 {};".to_owned(), |text, n| text + &format!("struct S{} {{ S{n} {fields}; }};", n + 1))
}

/// Within the limits on calls and on prefix operators, but not on both together.
fn nest_through_calls() -> Run {
    let caller = |n| format!("uint f{}(uint x) {{ return {}f{n}(x); }}\n", n + 1, "~".repeat(1000));
    compile(&format!("uint f0(uint x) {{ return x; }}\n{}", (0..300).map(caller).collect::<String>()), "x = f300(x)")
}

fn include_much() -> Run {
    let source = "#include \"b.h\"\n".repeat(4100);
    let header = format!("#if 0\n{}\n#endif", "x".repeat(1 << 20));
    Project::new(&[("a.hlsl", &source), ("b.h", &header)]).hlslc(&format!("-T ps_6_0 a.hlsl {SHORT}"))
}

fn include_often() -> Run {
    let [outer, inner] = ["b.h", "c.h"].map(|name| format!("#include \"{name}\"\n").repeat(320));
    Project::new(&[("a.hlsl", &outer), ("b.h", &inner), ("c.h", "")]).hlslc(&format!("-P a.hlsl {SHORT}"))
}

/// Links [`callers`]. `f0` gets `padding` instructions that cannot be reached, which count but take no time to inline.
fn link(last: usize, calls: usize, padding: usize) -> Run {
    let shader = format!("[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{ f{last}(); }}");
    let project = Project::new(&[("a.hlsl", &(callers("[noinline] export void", last, calls) + &shader))]);
    let mut library = Container::parse(&project.compile("-T lib_6_3 -Od a.hlsl")).unwrap();
    let (mut module, program) = library.load().unwrap();
    let sum = Instruction::new(Opcode::Binary { op: BinaryOp::Add, flags: 0 }, TypeId::I32, [module.i32(1); 2]);
    let leaf = module.functions.iter_mut().find(|function| demangled(&function.name) == "f0").unwrap();
    leaf.instructions.extend(vec![sum; padding]);
    leaf.push(Instruction::new(Opcode::Return, TypeId::VOID, []));
    library.set_bitcode(Part::PROGRAM, program.model, &dxil::bitcode::write(&module));
    project.write("a.lib", library.to_bytes());
    project.hlslc(&format!("-T cs_6_3 -link a.lib {SHORT}"))
}

/// Builds a shader with so many macros of two values each.
fn permute(macros: usize) -> Run {
    let lists: String = (0..macros).map(|n| format!("permutations.M{n} = [0, 1]\n")).collect();
    let manifest = format!("[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\n{lists}");
    let project = Project::new(&[("shaders.toml", &manifest), ("a.hlsl", PIXEL_SHADER)]);
    project.hlslc(&format!("build shaders.toml --out out {SHORT}"))
}

//! LLVM IR as the input: options, outputs, refusals, and mutated modules. `tests/execute` and `tests/clang` run it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use dxil::container::{Container, Part};
use hlslc::{Compiler, Options, Status};

use crate::build::BUILD;
use crate::project::{CHECKOUT, Project};

const EXAMPLE: &str = include_str!("../execute/llvm_example.ll");
const STAGES: &str = include_str!("../execute/llvm_stages.ll");

fn model_of(container: &[u8]) -> String {
    Container::parse(container).unwrap().load().unwrap().1.model.to_string()
}

#[test]
fn the_manual_shows_the_example_that_is_run() {
    let page = fs::read_to_string(Path::new(CHECKOUT).join("docs/llvm-ir.md")).unwrap();
    assert!(page.contains(&EXAMPLE[EXAMPLE.find("target triple").unwrap()..]));
}

#[test]
fn text_bitcode_builds_and_the_library_give_the_same_container() {
    let project = Project::new(&[("a.ll", EXAMPLE), ("shaders.toml", "[[shader]]\nsource = 'a.ll'\n")]);
    let container = project.compile("a.ll");
    assert_eq!(model_of(&container), "cs_6_6");

    project.hlslc("opt --passes=verify a.ll -o a.bc").succeeds();
    assert_eq!(project.compile("a.bc"), container);
    project.write("windows.LL", format!("\u{feff}; Größe\n{EXAMPLE}").replace('\n', "\r\n"));
    assert_eq!(project.compile("windows.LL"), container);
    // This is what PowerShell's `>` writes.
    let wide = format!("\u{feff}{EXAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    project.write("wide.ll", wide);
    assert_eq!(project.compile("wide.ll"), container);
    project.hlslc("opt --passes=verify wide.ll -o wide.bc").succeeds();
    project.hlslc(BUILD).succeeds();
    assert_eq!(project.read("out/a.dxil"), container);
    project.edit("a.ll", "2.0", "3.0");
    project.hlslc(BUILD).succeeds();
    assert_ne!(project.read("out/a.dxil"), container);

    let output =
        Compiler::new(HashMap::from([("a.ll".to_owned(), EXAMPLE)])).compile(&Options::parse(["a.ll"]).unwrap());
    assert_eq!(output.object(), Some(&container[..]));
    assert_eq!(output.dependencies, ["a.ll"]);
}

#[test]
fn options_choose_among_the_shaders_of_a_library() {
    let project = Project::new(&[("a.ll", STAGES)]);
    for (words, model) in [("", "lib_6_3"), ("-E shade", "ps_6_3"), ("-T vs_6_6", "vs_6_6")] {
        assert_eq!(model_of(&project.compile(&format!("a.ll {words}"))), model);
    }
    project.hlslc("a.ll -T vs_6_0 -E shade").fails_with("the module has `corner` (vertex), `shade` (pixel)");
}

#[test]
fn outputs_without_a_semantic_get_a_warning() {
    let project = Project::new(&[("a.ll", &STAGES.replace(", !hlsl.semantic", " ;"))]);
    project.hlslc("a.ll -E corner -Fo a.dxil").succeeds().says("in their order, to be SV_Position, TEXCOORD0");
    project.hlslc("a.ll -E corner -Fo a.dxil -WX").fails_with("in their order");
}

#[test]
fn root_signatures_and_debug_information_are_written() {
    let source = include_str!("../clang/resources.hlsl");
    let project = Project::new(&[("a.hlsl", source), ("a.ll", include_str!("../clang/resources.O2.ll"))]);
    let root_signature =
        |words| Container::parse(&project.compile(words)).unwrap().part(Part::ROOT_SIGNATURE).unwrap().to_vec();
    assert_eq!(root_signature("a.ll"), root_signature("a.hlsl -T cs_6_6"));
    assert!(Container::parse(&project.compile("a.ll -Zi -Qembed_debug")).unwrap().module(Part::DEBUG_PROGRAM).is_ok());
}

#[test]
fn what_dxil_cannot_express_is_refused_with_its_function_and_instruction() {
    let shared = "@shared = addrspace(3) global i32 undef\ndeclare void @elsewhere()";
    for (code, problem, instruction) in [
        ("call void @helper(i32 1)", "`helper` calls itself", "call void @helper"),
        ("%f = load ptr, ptr null\ncall void %f()", "DXIL has no indirect calls", "call void %f()"),
        ("%p = inttoptr i32 %x to ptr", "DXIL cannot make a pointer from an integer", "%p = inttoptr"),
        ("call void @elsewhere()", "`elsewhere` is not defined", "call void @elsewhere"),
        ("call void @llvm.dx.new()", "`llvm.dx.new` is no intrinsic", "call void @llvm.dx.new"),
        ("%t = call i64 @llvm.readcyclecounter()", "DXIL has nothing that this call could become", "%t = call"),
        ("%y = fpext float 1.0 to fp128", "the type `fp128` is not supported", "%y = fpext"),
        ("%a = alloca i32, i32 %x", "the size of a variable must be a constant", "%a = alloca"),
        ("%i = call i32 @llvm.dx.thread.id(i32 3)\nstore i32 %i, ptr addrspace(3) @shared", "0, 1 or 2", "%i = call"),
        ("br i1 true, label %a, label %b\na: br label %b\nb: br label %a\nc:", "several ways in", "br label"),
    ] {
        let main = EXAMPLE.replace("  ret void", "  call void @helper(i32 %i)\n  ret void");
        let module = format!(
            "{main}{shared}\ndeclare void @llvm.dx.new()\ndefine void @helper(i32 %x) {{\n{code}\nret void\n}}"
        );
        let run = Project::new(&[("a.ll", &module)]).hlslc("a.ll");
        run.fails_with("a.ll: in function `helper`: ").says(problem).says(&format!(": `{instruction}"));
    }
}

#[test]
fn a_module_that_is_no_shader_is_refused() {
    for (old, new, message) in [
        ("dxil-pc-shadermodel6.6-compute", "x86_64-pc-linux-gnu", "the target is `x86_64-pc-linux-gnu`"),
        ("\"hlsl.shader\"=\"compute\"", "", "no function has the attribute `hlsl.shader`"),
        ("2,1,1", "2,1", "`hlsl.numthreads` must be three numbers"),
        ("2,1,1", "2000,1,1", "2000"),
        ("%value, 2.0", "%twice, 2.0", "in function `main`"),
        ("fmul fast", "fmull", "a.ll:17:"),
        ("ptr %to", "ptr %from", "this buffer is read-only"),
    ] {
        Project::new(&[("a.ll", &EXAMPLE.replace(old, new))]).hlslc("a.ll").fails_with(message);
    }
}

/// Words that may stand for one another, so that most mutants get past LLVM's parser.
const SWAPS: &[&[&str]] = &[
    &["i1", "i8", "i16", "i32", "i33", "i64", "i128"],
    &["half", "float", "double", "i32", "<3 x float>", "{ i32, float }", "[0 x i32]", "{}", "ptr"],
    &["0", "1", "2", "3", "-1", "17", "4096", "2147483647", "poison", "undef"],
    &["add", "sub", "mul", "udiv", "srem", "shl", "ashr", "and", "xor"],
    &["eq", "ne", "ult", "sgt"],
    &["\"dx.RawBuffer\"", "\"dx.TypedBuffer\"", "\"dx.CBuffer\"", "\"dx.Padding\""],
];

fn mutate(module: &str, random: &mut fastrand::Rng) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "%@._-\"".contains(letter);
    let mut lines: Vec<String> = module.lines().filter(|line| !line.starts_with(';')).map(str::to_owned).collect();
    let line = random.usize(..lines.len());
    let words: Vec<&str> = lines[line].split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()).collect();
    let Some(old) = random.choice(words).map(str::to_owned) else { return module.to_owned() };
    let new = match SWAPS.iter().find(|swaps| swaps.contains(&old.as_str())) {
        Some(swaps) => swaps[random.usize(..swaps.len())],
        None if old.starts_with(['%', '@']) => {
            let names = module.split(|letter| !is_in_word(letter)).filter(|word| word.starts_with(['%', '@']));
            random.choice(names.chain(["poison", "null"]).collect::<Vec<_>>()).unwrap()
        }
        None if random.bool() => "",
        None => {
            lines.remove(line);
            return lines.join("\n");
        }
    };
    // A type that changes in one place alone seldom fits.
    let changed = if random.u8(..4) == 0 { 0..lines.len() } else { line..line + 1 };
    for line in &mut lines[changed] {
        let pieces = line.split_inclusive(|letter| !is_in_word(letter));
        let swap = |piece: &str| match piece.strip_prefix(&old) {
            Some(rest) if !rest.starts_with(is_in_word) => format!("{new}{rest}"),
            _ => piece.to_owned(),
        };
        *line = pieces.map(swap).collect();
    }
    lines.join("\n")
}

#[test]
fn mutated_modules_compile_or_are_refused() {
    let rounds = std::env::var("LLVM_MUTANTS").map_or(20, |count| count.parse().unwrap());
    let options = Options::parse(["a.ll"]).unwrap();
    let mut compiled = 0;
    let folders = ["tests/clang", "tests/execute"].map(|it| fs::read_dir(Path::new(CHECKOUT).join(it)).unwrap());
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "ll")) {
        let mut module = fs::read_to_string(&file).unwrap();
        for seed in 0..rounds {
            let mutant = mutate(&module, &mut fastrand::Rng::with_seed(seed));
            let output = Compiler::new(HashMap::from([("a.ll".to_owned(), mutant.as_str())])).compile(&options);
            assert_ne!(output.status, Status::InternalError, "{}\n{mutant}", output.messages[0]);
            // Mutations add up for as long as the module compiles.
            if output.status == Status::Success {
                compiled += 1;
                module = mutant;
            }
        }
    }
    assert!(compiled > rounds);
}

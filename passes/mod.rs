//! The optimisation pipeline, and the passes that legalize IR for DXIL.
//!
//! `meaning` keeps LLVM from changing what a shader does, `optimize` adds what LLVM cannot know about a GPU, and
//! `legalize` removes what DXIL cannot hold. `pipeline` puts them in order.

mod contents;
mod control;
mod dependence;
mod graph;
mod legalize;
mod lists;
mod meaning;
mod optimize;
mod pipeline;
mod runner;
mod script;
pub mod storage;
pub mod vocabulary;

pub use dependence::alternatives;
pub use graph::Graph;
pub use pipeline::run;
pub use runner::Report;
pub use script::Script;

use std::cell::OnceCell;

use crate::ffi::{Analyses, Change, Function, Module, Value};
use contents::Contents;

#[derive(Default)]
pub struct Options {
    /// Without this, only what a shader needs to be legal is done.
    pub optimize: bool,
    /// Whether the shader model has vector instructions, as from 6.9.
    pub vectors: bool,
    /// Whether 16 bits stand for "at least 16".
    pub min_precision: bool,
    /// Whether the result is a `lib_6_x` library, which only a linker reads.
    pub is_for_linker: bool,
    /// Whether an `[unroll]` that cannot be met is an error, as it is from HLSL 2017.
    pub must_unroll: bool,
    /// Whether to report the ranges of resources that the code would use without optimisation.
    pub notes_ranges: bool,
    /// For each range that is a constant buffer of several variables, the offsets at which they start.
    pub variables: Vec<Vec<u32>>,
    /// Names of passes, or `all`.
    pub print_after: Vec<String>,
    pub time: bool,
}

/// Why a module cannot become DXIL.
#[derive(Debug)]
pub struct Failure {
    pub location: Option<u32>,
    pub message: String,
    /// Other locations that explain the failure.
    pub labels: Vec<(u32, &'static str)>,
    /// False if the shader is at fault.
    pub is_bug: bool,
}

impl Failure {
    fn rejected(at: Value, message: impl Into<String>) -> Self {
        Self { location: at.location(), message: message.into(), labels: Vec::new(), is_bug: false }
    }

    /// A form that no pass can legalize. Code generation makes none.
    fn illegal(instruction: Value, problem: &str) -> Self {
        let function = instruction.block().function();
        let message = format!("in function `{}`: {problem}: `{instruction}`", function.name());
        Self { location: instruction.location(), message, labels: Vec::new(), is_bug: true }
    }
}

type Result<T> = std::result::Result<T, Failure>;

/// What the passes may assume and use.
#[derive(Clone, Copy)]
struct Target {
    /// Whether export follows. Otherwise the result is for LLVM's own tools.
    exports: bool,
    optimizes: bool,
    vectors: bool,
    /// Whether the module came with integers of these widths, which not all hardware has.
    has_i16: bool,
    has_i64: bool,
}

impl Target {
    /// For LLVM's own tools, which get no width that the module came without.
    fn of_script(module: &Module) -> Self {
        let contents = module.functions().map(Contents::of_function).chain([Contents::of_globals(module)]);
        let contents: Contents = contents.collect();
        Self {
            exports: false,
            optimizes: false,
            vectors: false,
            has_i16: contents.contains(Contents::I16),
            has_i64: contents.contains(Contents::I64),
        }
    }

    /// Keeps only the widths that a function with these contents needs. Integers of 16 bits that are only cut,
    /// masked and extended again are not worth a hardware feature.
    fn fitted_to(self, function: Function, contents: Contents) -> Self {
        let module = function.module();
        let callees = module.functions().filter(|callee| callee.as_value().is_used());
        let passed = callees.map(Contents::of_signature).collect::<Contents>() & Contents::NEEDS_16_BITS;
        let contents = contents | passed | Contents::of_globals(&module);
        Self {
            has_i16: contents.contains(Contents::I16 | Contents::NEEDS_16_BITS),
            has_i64: contents.contains(Contents::I64),
            ..self
        }
    }
}

/// What a pass knows beside its function.
#[derive(Clone, Copy)]
struct Scope<'a> {
    target: Target,
    variables: &'a [Vec<u32>],
    analyses: Analyses,
    /// Kept from pass to pass until one changes the flow.
    graph: &'a OnceCell<Graph>,
}

impl<'a> Scope<'a> {
    /// The flow as the running pass found it. Ask before changing it.
    fn graph(self, function: Function) -> &'a Graph {
        self.graph.get_or_init(|| Graph::of(function))
    }
}

/// One of our passes.
struct Pass {
    name: &'static str,
    run: fn(Function, Scope) -> Result<Change>,
    /// In a compile, a function with none of these is known to give the pass nothing to do.
    triggers: Option<Contents>,
    /// Whether a function may hold something that triggers another pass only after this one.
    adds_contents: bool,
}

impl Pass {
    const fn new(name: &'static str, run: fn(Function, Scope) -> Result<Change>) -> Self {
        Self { name, run, triggers: None, adds_contents: true }
    }

    const fn adding_nothing(self) -> Self {
        Self { adds_contents: false, ..self }
    }

    const fn only_for(self, triggers: Contents) -> Self {
        Self { triggers: Some(triggers), ..self }
    }
}

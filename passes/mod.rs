//! The optimisation pipeline, and the passes that legalize IR for DXIL.
//!
//! `meaning` keeps LLVM from changing what a shader does, `optimize` adds what LLVM cannot know about a GPU, and
//! `legalize` removes what DXIL cannot hold. `pipeline` puts them in order.

mod contents;
mod control;
mod legalize;
mod meaning;
mod optimize;
mod pipeline;
mod runner;
mod script;

pub use pipeline::run;
pub use runner::{PrintAfter, Report};
pub use script::Script;

use crate::ffi::{Analyses, Change, Function, Module};
use crate::ir::graph::Graph;
use crate::ir::{Failure, Ranges, Result};
use contents::Contents;

/// What to record while passes run.
#[derive(Clone, Debug, Default)]
pub struct Tracing {
    pub print_after: Vec<PrintAfter>,
    pub time: bool,
}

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
        let contents = contents | passed | Contents::of_globals(module);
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
    ranges: &'a Ranges,
    analyses: Analyses<'a>,
    graph: &'a dyn Fn() -> &'a Graph<'a>,
}

impl<'a> Scope<'a> {
    /// The flow as the running pass found it. Ask before changing it.
    fn graph(self) -> &'a Graph<'a> {
        (self.graph)()
    }
}

/// One of our passes.
struct Pass {
    name: &'static str,
    run: for<'a> fn(Function<'a>, Scope<'a>) -> Result<Change>,
    /// In a compile, a function with none of these is known to give the pass nothing to do.
    triggers: Option<Contents>,
    /// Whether a function may hold something that triggers another pass only after this one.
    adds_contents: bool,
}

impl Pass {
    const fn new(name: &'static str, run: for<'a> fn(Function<'a>, Scope<'a>) -> Result<Change>) -> Self {
        Self { name, run, triggers: None, adds_contents: true }
    }

    const fn adding_nothing(self) -> Self {
        Self { adds_contents: false, ..self }
    }

    const fn only_for(self, triggers: Contents) -> Self {
        Self { triggers: Some(triggers), ..self }
    }
}

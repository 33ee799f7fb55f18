//! What one of our passes is, and what it is told.

use super::contents::Contents;
use crate::ffi::{Analyses, Change, Function, Module};
use crate::ir::graph::Graph;
use crate::ir::{Ranges, Result};

/// What the passes may assume and use.
#[derive(Clone, Copy)]
pub struct Target {
    /// Whether export follows. Otherwise the result is for LLVM's own tools.
    pub exports: bool,
    pub optimizes: bool,
    pub vectors: bool,
    /// Whether the module came with integers of these widths, which not all hardware has.
    pub has_i16: bool,
    pub has_i64: bool,
    /// The `[numthreads]` of the function, while the passes may rely on them.
    pub group_size: Option<[u32; 3]>,
}

impl Target {
    /// For LLVM's own tools, which get no width that the module came without.
    pub fn of_script(module: &Module) -> Self {
        let contents = module.functions().map(Contents::of_function).chain([Contents::of_globals(module.globals())]);
        let contents: Contents = contents.collect();
        Self {
            exports: false,
            optimizes: false,
            vectors: false,
            has_i16: contents.contains(Contents::I16),
            has_i64: contents.contains(Contents::I64),
            group_size: None,
        }
    }

    /// Keeps only the widths that a function with these contents needs. Integers of 16 bits that are only cut,
    /// masked and extended again are not worth a hardware feature.
    pub fn fitted_to(self, function: Function, contents: Contents) -> Self {
        let callees = function.possible_callees().into_iter();
        let passed = callees.map(Contents::of_signature).collect::<Contents>() & Contents::NEEDS_16_BITS;
        let contents = contents | passed | Contents::of_globals(function.possible_globals());
        Self {
            has_i16: contents.contains(Contents::I16 | Contents::NEEDS_16_BITS),
            has_i64: contents.contains(Contents::I64),
            ..self
        }
    }
}

/// What a pass knows beside its function.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub target: Target,
    pub ranges: &'a Ranges,
    pub analyses: Analyses<'a>,
    pub graph: &'a dyn Fn() -> &'a Graph<'a>,
}

impl<'a> Scope<'a> {
    /// The flow as the running pass found it. Ask before changing it.
    pub fn graph(self) -> &'a Graph<'a> {
        (self.graph)()
    }
}

/// One of our passes.
pub struct Pass {
    pub name: &'static str,
    pub run: for<'a> fn(Function<'a>, Scope<'a>) -> Result<Change>,
    /// In a compile, a function with none of these is known to give the pass nothing to do.
    pub triggers: Option<Contents>,
    /// Whether a function may hold something that triggers another pass only after this one.
    pub adds_contents: bool,
}

impl Pass {
    pub const fn new(name: &'static str, run: for<'a> fn(Function<'a>, Scope<'a>) -> Result<Change>) -> Self {
        Self { name, run, triggers: None, adds_contents: true }
    }

    pub const fn adding_nothing(self) -> Self {
        Self { adds_contents: false, ..self }
    }

    pub const fn only_for(self, triggers: Contents) -> Self {
        Self { triggers: Some(triggers), ..self }
    }
}

//! The optimisation pipeline, and the passes that legalize IR for DXIL.
//!
//! `meaning` keeps LLVM from changing what a shader does, `optimize` adds what LLVM cannot know about a GPU, and
//! `legalize` removes what DXIL cannot hold. `pipeline` puts them in order.

mod control;
mod legalize;
mod meaning;
mod optimize;
mod pipeline;
mod runner;
mod storage;
pub mod vocabulary;

pub use pipeline::run;
pub use runner::Report;

use crate::ffi::{Analyses, Change, Function, Value};

#[derive(Default)]
pub struct Options {
    /// Without this, only what a shader needs to be legal is done.
    pub optimize: bool,
    /// Whether the shader model has vector instructions.
    pub vectors: bool,
    /// Names of passes, or `all`.
    pub print_after: Vec<String>,
    pub time: bool,
}

/// Why a module cannot become DXIL.
#[derive(Debug)]
pub struct Failure {
    pub location: Option<u32>,
    pub message: String,
    /// False if the shader is at fault.
    pub is_bug: bool,
}

impl Failure {
    fn rejected(at: Value, message: impl Into<String>) -> Self {
        Self { location: at.location(), message: message.into(), is_bug: false }
    }

    /// A form that no pass can legalize. Code generation makes none.
    fn illegal(instruction: Value, problem: &str) -> Self {
        let function = instruction.block().function();
        let message = format!("in function `{}`: {problem}: `{instruction}`", function.name());
        Self { location: instruction.location(), message, is_bug: true }
    }
}

type Result<T> = std::result::Result<T, Failure>;

/// What the passes may assume and use.
#[derive(Clone, Copy)]
struct Target {
    /// Whether export follows. Otherwise the result is for LLVM's own tools.
    exports: bool,
    vectors: bool,
    /// Whether the module came with integers of these widths, which not all hardware has.
    has_i16: bool,
    has_i64: bool,
}

/// What a pass knows beside its function.
#[derive(Clone, Copy)]
struct Scope {
    target: Target,
    analyses: Analyses,
}

/// One of our passes.
struct Pass {
    name: &'static str,
    run: fn(Function, Scope) -> Result<Change>,
}

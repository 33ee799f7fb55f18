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
mod script;
pub mod storage;
pub mod vocabulary;

pub use pipeline::run;
pub use runner::Report;
pub use script::Script;

use crate::ffi::{Analyses, Change, Function, Module, Value};

#[derive(Default)]
pub struct Options {
    /// Without this, only what a shader needs to be legal is done.
    pub optimize: bool,
    /// Whether the shader model has vector instructions.
    pub vectors: bool,
    /// Whether an `[unroll]` that cannot be met is an error, as it is from HLSL 2017.
    pub must_unroll: bool,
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
    vectors: bool,
    /// Whether the module came with integers of these widths, which not all hardware has.
    has_i16: bool,
    has_i64: bool,
}

impl Target {
    fn of(module: &Module, options: &Options, exports: bool) -> Self {
        let mut target = Self { exports, vectors: options.vectors, has_i16: false, has_i64: false };
        let mut note = |value: Value| {
            let ty = value.allocated_type().unwrap_or(value.ty());
            target.has_i16 |= storage::holds(ty, &|scalar| scalar.is_int() && scalar.bits() == 16);
            target.has_i64 |= storage::holds(ty, &|scalar| scalar.is_int() && scalar.bits() == 64);
        };
        module.globals().for_each(&mut note);
        for function in module.functions() {
            function.parameters().chain(function.instructions()).for_each(&mut note);
            let result = function.ty().result();
            (!result.is_void()).then(|| note(result.undef()));
            // A constant may be the only one of its type.
            function
                .instructions()
                .filter(|it| it.is(crate::ffi::Opcode::Store))
                .for_each(|store| note(store.operand(0)));
        }
        target
    }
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

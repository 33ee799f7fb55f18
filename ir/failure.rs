//! Why a module cannot become DXIL.

use crate::ffi::{LocationId, Value};

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub blame: Blame,
    pub location: Option<LocationId>,
    pub message: String,
    /// Other locations that explain the failure.
    pub labels: Vec<(LocationId, &'static str)>,
}

/// Whose fault a failure is, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    Shader,
    Compiler,
}

impl Failure {
    /// The shader asks for something that cannot be done.
    pub fn rejected(at: Value, message: impl Into<String>) -> Self {
        Self { blame: Blame::Shader, location: at.location(), message: message.into(), labels: Vec::new() }
    }

    pub fn bug(location: Option<LocationId>, message: String) -> Self {
        Self { blame: Blame::Compiler, location, message, labels: Vec::new() }
    }

    /// A form that no pass can legalize. Lowering makes none.
    pub fn illegal(instruction: Value, problem: &str) -> Self {
        let function = instruction.block().function();
        Self::bug(instruction.location(), format!("in function `{}`: {problem}: `{instruction}`", function.name()))
    }
}

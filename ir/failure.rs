//! Why a module cannot become DXIL.

use super::ModuleLocations;
use crate::ffi::{LocationId, Value};

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub blame: Blame,
    pub location: Option<LocationId>,
    pub message: String,
    /// What is wrong, where the message adds the instruction to that.
    pub problem: Option<String>,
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
        Self {
            blame: Blame::Shader,
            location: at.location(),
            message: message.into(),
            problem: None,
            labels: Vec::new(),
        }
    }

    pub fn bug(location: Option<LocationId>, message: String) -> Self {
        Self { blame: Blame::Compiler, location, message, problem: None, labels: Vec::new() }
    }

    /// A form that no pass can legalize. Lowering makes none.
    pub fn illegal(instruction: Value, problem: &str) -> Self {
        let message = ModuleLocations::describe(instruction, problem);
        Self { problem: Some(problem.to_owned()), ..Self::bug(instruction.location(), message) }
    }
}

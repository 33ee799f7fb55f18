//! What every check of the interface reads, and where it reports.

use dxil::root_signature::Scope;

use super::rules::Rules;
use super::target::{Target, compile_root_signature};
use crate::hir::{Function, FunctionId, Program};
use crate::layout::Packing;
use crate::types::{TypeId, Types};
use crate::{Diagnostic, Span, Symbol};

/// An error ends the check of one entry point. [`Context::report`] is for those that need not.
pub(super) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub(super) struct Context<'a> {
    pub program: &'a Program,
    pub target: &'a Target<'a>,
    pub rules: &'a Rules<'a>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Context<'a> {
    pub fn types(&self) -> &'a Types {
        &self.program.types
    }

    pub fn name(&self, symbol: Symbol) -> &'a str {
        self.program.names.resolve(symbol)
    }

    /// The bytes that a payload or a record takes.
    pub fn size_of(&self, ty: TypeId) -> u32 {
        self.rules.layouts.size(self.types(), ty, Packing::Natural)
    }

    pub fn root_signature(&self, text: &str, span: Span, scope: Scope) -> Result<Vec<u8>> {
        compile_root_signature(text, span, self.target.root_signature_version, scope)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Runs one check and reports its error, so that the next can search for more.
    pub fn recover<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        check(self).map_err(|error| self.report(*error)).ok()
    }
}

pub(super) fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message).into())
}

/// Fails unless `holds`.
pub(super) fn require(holds: bool, span: Span, message: impl ToString) -> Result<()> {
    if holds { Ok(()) } else { fail(span, message.to_string()) }
}

/// The functions of this name that are neither methods nor instances of a template.
pub(super) fn functions_named<'p>(
    program: &'p Program,
    name: &str,
) -> impl Iterator<Item = (FunctionId, &'p Function)> + use<'p> {
    let name = program.names.get(name);
    (0..).map(FunctionId).zip(&program.functions).filter(move |(_, function)| {
        Some(function.name) == name && function.this.is_none() && function.template_arguments.is_empty()
    })
}

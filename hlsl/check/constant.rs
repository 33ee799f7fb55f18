//! Where the language demands a constant.

use super::{Checked, Checker, Reported};
use crate::ast;
use crate::constant::Constants;
use crate::hir::ExprId;

impl<'a> Checker<'a> {
    /// What is constant in the function being checked.
    pub(super) fn constants(&self) -> Constants<'_> {
        Constants { program: &self.program, locals: &self.context.body.constants }
    }

    /// Checks an expression that must be a constant integer, because it is `what`.
    pub(super) fn constant_integer(&mut self, expr: &ast::Expr<'a>, what: &str) -> Checked<i64> {
        let value = self.expression(expr)?;
        self.require_integer(value, what)
    }

    /// As [`Self::require_integer`], where C++ wants a constant expression: that reads no part of a larger value.
    pub(super) fn require_integral(&mut self, value: ExprId, what: &str) -> Checked<i64> {
        let integer = self.require_integer(value, what)?;
        match self.constants().is_integral_constant(value) {
            true => Ok(integer),
            false => self.fail(self.span_of(value), format!("{what} cannot come from a vector, an array or a struct")),
        }
    }

    fn require_integer(&mut self, value: ExprId, what: &str) -> Checked<i64> {
        match self.constants().integer(value) {
            Some(value) => Ok(value),
            // It may be computed from a parameter.
            None if self.context.is_generic => Err(Reported),
            None => self.fail(self.span_of(value), format!("{what} must be a constant integer")),
        }
    }
}

//! Constant indices past the end of an array or a matrix.
//!
//! As in DXC, such an index is a mistake only in code that can run, since macros and templates guard theirs with
//! constant conditions. So it is noted where it stands, and forgiven when what is around it turns out to be dead.

use super::Checker;
use super::flow::Flow;
use crate::hir::{ExprId, ExprKind, Stmt};
use crate::types::{Type, TypeId};
use crate::{Diagnostic, Group, Version};

/// How many indices had been noted at some point.
#[derive(Clone, Copy)]
pub(super) struct Noted(usize);

impl Checker<'_> {
    /// Checks an index into a `whole` with `length` elements.
    pub(super) fn check_bounds(&mut self, index: ExprId, whole: TypeId, length: u32) {
        let Some(value) = self.constants().integer(index).filter(|value| !(0..length.into()).contains(value)) else {
            return;
        };
        let span = self.span_of(index);
        let message = format!("index {value} is out of bounds for `{}`", self.type_name(whole));
        let diagnostic = match self.options.version == Version::V2016 && self.program.types.is_aggregate(whole) {
            true => Diagnostic::warning(Group::ArrayBounds, span, message),
            false => Diagnostic::error(span, message).in_group(Group::ArrayBounds),
        };
        let is_final = self.context.body.function.is_none() || matches!(self.kind(whole), Type::Vector(..));
        match is_final {
            true => self.report(diagnostic),
            false if self.context.is_unevaluated => {}
            false => self.context.body.out_of_bounds.push(diagnostic),
        }
    }

    /// DXC overlooks a row past the end under a swizzle or a run-time index, so there it is only a warning.
    pub(super) fn tolerate_row(&mut self, row: ExprId) {
        let ExprKind::Index(whole, index) = self.program[row].kind else { return };
        if self.context.body.out_of_bounds.is_empty() || !matches!(self.kind(self.type_of(whole)), Type::Matrix { .. })
        {
            return;
        }
        let span = self.span_of(index);
        if let Some(noted) = self.context.body.out_of_bounds.iter_mut().rfind(|noted| noted.span == span) {
            *noted = Diagnostic::warning(Group::MatrixBounds, span, std::mem::take(&mut noted.message));
        }
    }

    pub(super) fn noted_indices(&self) -> Noted {
        Noted(self.context.body.out_of_bounds.len())
    }

    /// Forgets the indices noted `since` some point, if their code is dead.
    pub(super) fn forgive_indices(&mut self, since: Noted, is_dead: impl FnOnce(&Self) -> bool) {
        if self.context.body.out_of_bounds.len() > since.0 && is_dead(self) {
            self.context.body.out_of_bounds.truncate(since.0);
        }
    }

    /// Runs `check` on code that runs only if `condition` has the value `wanted`.
    pub(super) fn guarded<T>(
        &mut self,
        condition: Option<ExprId>,
        wanted: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let since = self.noted_indices();
        let result = check(self);
        self.forgive_indices(since, |checker| condition.and_then(|it| checker.constants().truth(it)) == Some(!wanted));
        result
    }

    /// Forgets the indices noted `since` some point, if the statements before them never end.
    pub(super) fn forgive_indices_after(&mut self, since: Noted, earlier: &[Stmt]) {
        self.forgive_indices(since, |checker| !Flow(checker.constants()).can_run_through(earlier));
    }

    /// Reports the indices that remain at the end of a function.
    pub(super) fn report_indices(&mut self) {
        for diagnostic in std::mem::take(&mut self.context.body.out_of_bounds) {
            self.report(diagnostic);
        }
    }
}

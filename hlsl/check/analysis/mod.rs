//! Warnings that take a look at a whole function or program. Each runs only if [`Analyses`] asks for it.

mod graph;
mod lower;
mod outputs;
mod payload;
mod payload_use;
mod uninitialized;
mod unused;

use super::Checker;
use crate::hir::{FunctionId, Stmt};
use crate::{Analyses, Span};

impl Checker<'_> {
    pub(super) fn wants(&self, analysis: Analyses) -> bool {
        self.analyses.intersects(analysis)
    }

    /// Looks at the function just checked, whose expressions start at `first_expr` and whose closing brace is `end`.
    pub(super) fn analyze_function(&mut self, id: FunctionId, body: &Stmt, first_expr: usize, end: Span) {
        if self.errors > 0 || self.context.body.is_incomplete {
            return;
        }
        if self.wants(Analyses::OUT_PARAMETERS) {
            self.warn_of_unset_outputs(id, body, end);
            self.warn_of_shared_copies(first_expr);
        }
        if self.wants(Analyses::UNUSED) {
            self.warn_of_unused_locals(id, first_expr);
        }
    }

    /// Looks at the finished program.
    pub(super) fn analyze_program(&mut self) {
        if self.errors > 0 {
            return;
        }
        if self.wants(Analyses::PAYLOADS) && self.options.payload_qualifiers && self.options.entry.is_none() {
            self.warn_of_payload_accesses();
        }
        if self.wants(Analyses::UNUSED) {
            self.warn_of_unused_globals();
        }
        if self.wants(Analyses::UNINITIALIZED) {
            uninitialized::warn(&self.program, &mut self.diagnostics);
        }
    }
}

//! `switch` statements.

use rustc_hash::FxHashMap;

use super::inner_label::InnerLabels;
use super::{Checked, Checker};
use crate::ast::{self, Condition, StmtKind as Syntax};
use crate::constant::arithmetic::label_bits;
use crate::hir::{BranchHint, Case, ExprId, Stmt, StmtKind};
use crate::types::{Scalar, Type};
use crate::{Diagnostic, Span};

/// The labels of a switch so far.
#[derive(Default)]
pub(super) struct Labels {
    /// The selector's element, unless it was reported.
    scalar: Option<Scalar>,
    spans: FxHashMap<Option<u64>, Span>,
    pub inner: InnerLabels,
}

impl<'a> Checker<'a> {
    pub(super) fn switch(
        &mut self,
        selector: Condition<'a>,
        body: &ast::Stmt<'a>,
        hint: BranchHint,
        out: &mut Vec<Stmt>,
    ) -> Checked<StmtKind> {
        let selector = self.header(selector, out).and_then(|selector| self.selector(selector));
        let scalar = selector.ok().and_then(|selector| Some(self.numeric(self.type_of(selector))?.0));
        let mut cases = Vec::new();
        let outer = std::mem::replace(&mut self.context.body.labels, Labels { scalar, ..Labels::default() });
        let was_in_switch = std::mem::replace(&mut self.context.body.is_in_switch, true);
        self.case_statements(std::slice::from_ref(body), &mut cases);
        self.context.body.is_in_switch = was_in_switch;
        let labels = std::mem::replace(&mut self.context.body.labels, outer);
        self.lint_switch(selector?, &cases);
        let selector = self.note_destination(selector?, &cases, &labels.inner, out);
        Ok(StmtKind::Switch { selector, cases, hint })
    }

    fn selector(&mut self, value: ExprId) -> Checked<ExprId> {
        let ty = self.type_of(value);
        let scalar = match self.numeric(ty).filter(|(_, shape)| shape.count() == 1) {
            Some(_) if matches!(self.kind(ty), Type::Enum(_)) => return Ok(value),
            Some((scalar, _)) if scalar.is_integer() && !scalar.is_literal() => scalar,
            Some(_) => Scalar::I32,
            _ => {
                return self
                    .fail(self.span_of(value), format!("a `switch` needs a scalar, not `{}`", self.type_name(ty)));
            }
        };
        let ty = self.program.types.scalar_type(scalar);
        Ok(self.coerce(value, ty))
    }

    /// Plain blocks are opened, since labels may stand in them.
    fn case_statements(&mut self, statements: &[ast::Stmt<'a>], cases: &mut Vec<Case>) {
        for statement in statements {
            match statement.kind {
                Syntax::Block(inner) => self.in_block(|checker| checker.case_statements(inner, cases)),
                Syntax::Case(value) => match self.label(value, statement.span) {
                    Ok(label) => empty_case(cases, statement.span).labels.push(label),
                    Err(_) => self.context.body.is_incomplete = true,
                },
                _ => self.case_statement(statement, cases),
            }
        }
    }

    fn case_statement(&mut self, statement: &ast::Stmt<'a>, cases: &mut Vec<Case>) {
        let known = self.context.body.labels.inner.list.len();
        let mut checked = Vec::new();
        self.statement(statement, &mut checked);
        let labels: Vec<_> = self.context.body.labels.inner.list[known..].to_vec();
        if !labels.is_empty() {
            checked = self.open_to_jumps(checked);
        }
        if !labels.is_empty() || cases.is_empty() {
            empty_case(cases, statement.span).labels.extend(labels);
        }
        cases.last_mut().expect("there is a case now").body.extend(checked);
    }

    pub(super) fn label(&mut self, value: Option<&ast::Expr<'a>>, span: Span) -> Checked<Option<u64>> {
        let value = value.map(|value| self.constant_integer(value, "the value of a `case`")).transpose()?;
        let labels = &mut self.context.body.labels;
        let label = value.map(|value| label_bits(value, labels.scalar.unwrap_or(Scalar::I64)));
        if let Some(earlier) = labels.spans.insert(label, span) {
            let what = value.map_or("a `default`".to_owned(), |value| format!("a case for {value}"));
            let error = Diagnostic::error(span, format!("this `switch` already has {what}"));
            return self.fail_with(error.with_label(earlier, "the first is here"));
        }
        Ok(label)
    }
}

/// The last case if it has no statement yet, and otherwise a new one.
fn empty_case(cases: &mut Vec<Case>, span: Span) -> &mut Case {
    if cases.last().is_none_or(|last| !last.body.is_empty()) {
        cases.push(Case { labels: Vec::new(), body: Vec::new(), span });
    }
    cases.last_mut().expect("there is a case now")
}

//! `switch` statements.

use rustc_hash::FxHashMap;

use super::arithmetic::{cast, integer};
use super::{Checked, Checker};
use crate::ast::{self, Condition, StmtKind as Syntax};
use crate::hir::{BranchHint, Case, ExprId, Literal, Stmt, StmtKind};
use crate::types::{Scalar, Type};
use crate::{Diagnostic, Span};

/// The cases of a switch so far.
struct Cases {
    /// The selector's element, unless it was reported.
    scalar: Option<Scalar>,
    list: Vec<Case>,
    labels: FxHashMap<Option<u64>, Span>,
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
        let mut cases = Cases { scalar, list: Vec::new(), labels: FxHashMap::default() };
        let was_in_switch = std::mem::replace(&mut self.context.body.is_in_switch, true);
        self.case_statements(std::slice::from_ref(body), &mut cases);
        self.context.body.is_in_switch = was_in_switch;
        self.lint_switch(selector?, &cases.list);
        Ok(StmtKind::Switch { selector: selector?, cases: cases.list, hint })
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
        let ty = self.scalar_type(scalar);
        Ok(self.coerce(value, ty))
    }

    /// Plain blocks are opened, since labels may stand in them.
    fn case_statements(&mut self, statements: &[ast::Stmt<'a>], cases: &mut Cases) {
        for statement in statements {
            match statement.kind {
                Syntax::Block(inner) => self.in_block(|checker| checker.case_statements(inner, cases)),
                Syntax::Case(value) => {
                    self.context.body.is_incomplete |= self.label(value, statement.span, cases).is_err()
                }
                _ => {
                    if cases.list.is_empty() {
                        cases.list.push(Case { labels: Vec::new(), span: statement.span, body: Vec::new() });
                    }
                    let last = cases.list.len() - 1;
                    self.statement(statement, &mut cases.list[last].body);
                }
            }
        }
    }

    fn label(&mut self, value: Option<&ast::Expr<'a>>, span: Span, cases: &mut Cases) -> Checked<()> {
        let value = value.map(|value| self.constant_integer(value, "the value of a `case`")).transpose()?;
        let scalar = cases.scalar.unwrap_or(Scalar::I64);
        let label = value.map(|value| label_bits(value, scalar));
        if let Some(earlier) = cases.labels.insert(label, span) {
            let what = value.map_or("a `default`".to_owned(), |value| format!("a case for {value}"));
            let error = Diagnostic::error(span, format!("this `switch` already has {what}"));
            return self.fail_with(error.with_label(earlier, "the first is here"));
        }
        match cases.list.last_mut().filter(|last| last.body.is_empty()) {
            Some(last) => last.labels.push(label),
            None => cases.list.push(Case { labels: vec![label], span, body: Vec::new() }),
        }
        Ok(())
    }
}

/// A label as the typed tree holds it.
pub(super) fn label_bits(value: i64, scalar: Scalar) -> u64 {
    integer(cast(Literal::Int(value), Scalar::I64, scalar)) as u64 & (u64::MAX >> (64 - scalar.bits()))
}

//! `case` labels inside a branch or loop of their `switch`.
//!
//! A jump into a loop would make flow that DXIL does not allow, so no later stage sees one. The switch enters the
//! outermost statement around the label instead, with the label's number in a hidden variable, the destination. While
//! that is not zero, statements are skipped and branches lead towards the label, which then clears it:
//!
//! ```text
//! if (c) { a(); case 2: b(); }      case 2: if (destination == 0 ? c : destination <= 1) {
//!                                       if (destination <= 0) a();
//!                                       destination = 0;
//!                                       b();
//!                                   }
//! ```

use rustc_hash::FxHashMap;

use super::{Checked, Checker};
use crate::hir::{BinaryOp, BranchHint, Case, ExprId, ExprKind, Literal, Local, LocalId, Modifiers, Stmt, StmtKind};
use crate::types::{Scalar, TypeId};
use crate::{Span, ast};

/// Those of one switch.
#[derive(Default)]
pub(super) struct InnerLabels {
    /// In the source's order. The first has the number 1.
    pub list: Vec<Option<u64>>,
    /// The number of each label, by the assignment that stands in its place.
    numbers: FxHashMap<ExprId, u32>,
    destination: Option<LocalId>,
}

impl<'a> Checker<'a> {
    pub(super) fn inner_label(&mut self, value: Option<&ast::Expr<'a>>, span: Span) -> Checked<StmtKind> {
        let label = self.label(value, span)?;
        if self.context.body.labels.inner.destination.is_none() {
            let ty = self.program.types.scalar_type(Scalar::U32);
            self.context.body.labels.inner.destination = Some(self.hidden_local("case.destination", ty, span));
        }
        let destination = self.destination(span);
        let arrival = self.assign_number(destination, 0, span);
        let inner = &mut self.context.body.labels.inner;
        inner.list.push(label);
        inner.numbers.insert(arrival, inner.list.len() as u32);
        Ok(StmtKind::Expr(arrival))
    }

    /// Adds to `out` what sets the destination from the selector, and gives the selector to use after that.
    pub(super) fn note_destination(
        &mut self,
        selector: ExprId,
        cases: &[Case],
        inner: &InnerLabels,
        out: &mut Vec<Stmt>,
    ) -> ExprId {
        let Some(destination) = inner.destination else { return selector };
        let span = self.span_of(selector);
        let statement = |kind| Stmt { kind, span };
        let saved = self.hidden_local("case.selector", self.type_of(selector), span);
        let zero = self.literal(Literal::Int(0), Scalar::U32, span);
        out.push(statement(StmtKind::Declare(saved, Some(selector))));
        out.push(statement(StmtKind::Declare(destination, Some(zero))));

        let mut numbers: FxHashMap<_, _> = inner.list.iter().copied().zip(1..).collect();
        let mut settings = Vec::new();
        for &label in cases.iter().flat_map(|case| &case.labels) {
            let target = self.named(destination, span);
            let setting = self.assign_number(target, numbers.remove(&label).unwrap_or(0), span);
            let body = [StmtKind::Expr(setting), StmtKind::Break].map(statement).into();
            settings.push(Case { labels: vec![label], body, span });
        }
        let selector = self.named(saved, span);
        out.push(statement(StmtKind::Switch { selector, cases: settings, hint: BranchHint::None }));
        self.named(saved, span)
    }

    /// Rewrites statements so that control passes through them to the one of their labels that the destination names.
    pub(super) fn open_to_jumps(&mut self, statements: Vec<Stmt>) -> Vec<Stmt> {
        let labels: Vec<_> = statements.iter().map(|statement| self.last_label(statement)).collect();
        let Some(last) = labels.iter().rposition(Option::is_some) else { return statements };
        let mut opened = Vec::new();
        for (position, (statement, label)) in statements.into_iter().zip(labels).enumerate() {
            let statement = if label.is_some() { self.open_statement(statement) } else { statement };
            if position < last {
                self.skip_past(label.unwrap_or(0), statement, &mut opened);
            } else {
                opened.push(statement);
            }
        }
        opened
    }

    /// Adds a statement that a jump to a later label than `number` skips.
    fn skip_past(&mut self, number: u32, Stmt { mut kind, span }: Stmt, out: &mut Vec<Stmt>) {
        // A variable must exist for the statements after a label, although its initialiser is skipped.
        if let StmtKind::Declare(local, init) = kind {
            out.push(Stmt { kind: StmtKind::Declare(local, None), span });
            let Some(init) = init else { return };
            let target = self.named(local, span);
            kind = StmtKind::Expr(self.node(ExprKind::Assign(target, init), self.type_of(target), span));
        }
        let condition = self.compare_destination(BinaryOp::LessEqual, number, span);
        let then = Box::new(Stmt { kind, span });
        out.push(Stmt { kind: StmtKind::If { condition, then, otherwise: None, hint: BranchHint::None }, span });
    }

    fn open_statement(&mut self, Stmt { kind, span }: Stmt) -> Stmt {
        let kind = match kind {
            StmtKind::Block(inner) => StmtKind::Block(self.open_to_jumps(inner)),
            StmtKind::If { condition, then, otherwise, hint } => {
                // Labels are numbered in order, and a jump to an earlier one has arrived by now.
                let last_in_then = self.last_label(&then).unwrap_or(0);
                let leads_there = self.compare_destination(BinaryOp::LessEqual, last_in_then, span);
                let condition = self.unless_jumping(condition, leads_there);
                let then = Box::new(self.open_statement(*then));
                let otherwise = otherwise.map(|otherwise| Box::new(self.open_statement(*otherwise)));
                StmtKind::If { condition, then, otherwise, hint }
            }
            StmtKind::Loop(mut repeated) => {
                let enters = self.literal(Literal::Bool(true), Scalar::Bool, span);
                repeated.condition = repeated.condition.map(|condition| self.unless_jumping(condition, enters));
                repeated.body = self.open_statement(repeated.body);
                StmtKind::Loop(repeated)
            }
            other => other,
        };
        Stmt { kind, span }
    }

    /// The number of the last label in a statement. Those of a switch inside it are that switch's own.
    fn last_label(&self, statement: &Stmt) -> Option<u32> {
        match &statement.kind {
            StmtKind::Expr(arrival) => self.context.body.labels.inner.numbers.get(arrival).copied(),
            StmtKind::Block(inner) => inner.iter().rev().find_map(|inner| self.last_label(inner)),
            StmtKind::If { then, otherwise, .. } => otherwise.iter().chain([then]).find_map(|arm| self.last_label(arm)),
            StmtKind::Loop(repeated) => self.last_label(&repeated.body),
            _ => None,
        }
    }

    /// `condition`, but `instead` during a jump, when that is not even evaluated.
    fn unless_jumping(&mut self, condition: ExprId, instead: ExprId) -> ExprId {
        let span = self.span_of(condition);
        let has_arrived = self.compare_destination(BinaryOp::Equal, 0, span);
        self.node(ExprKind::Conditional(has_arrived, condition, instead), self.type_of(instead), span)
    }

    fn compare_destination(&mut self, op: BinaryOp, number: u32, span: Span) -> ExprId {
        let destination = self.destination(span);
        let number = self.literal(Literal::Int(number.into()), Scalar::U32, span);
        let ty = self.program.types.scalar_type(Scalar::Bool);
        self.node(ExprKind::Binary(op, destination, number), ty, span)
    }

    fn assign_number(&mut self, target: ExprId, number: u32, span: Span) -> ExprId {
        let number = self.literal(Literal::Int(number.into()), Scalar::U32, span);
        self.node(ExprKind::Assign(target, number), self.type_of(target), span)
    }

    fn destination(&mut self, span: Span) -> ExprId {
        self.named(self.context.body.labels.inner.destination.expect("a label has made it"), span)
    }

    fn named(&mut self, local: LocalId, span: Span) -> ExprId {
        self.node(ExprKind::Local(local), self.context.body.locals[local].ty, span)
    }

    fn hidden_local(&mut self, name: &str, ty: TypeId, span: Span) -> LocalId {
        let name = self.program.names.intern(name);
        let locals = &mut self.context.body.locals;
        locals.push(Local { name, span, ty, modifiers: Modifiers::empty() });
        LocalId(locals.len() as u32 - 1)
    }
}

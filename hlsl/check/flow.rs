//! Whether control can reach the end of a function.

use super::Checker;
use super::arithmetic::is_true;
use super::switch::label_bits;
use crate::hir::{BinaryOp, Case, ExprId, ExprKind, Stmt, StmtKind, UnaryOp};
use crate::types::{Scalar, Type};

bitflags::bitflags! {
    /// The ways out of a statement, other than `return`.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 2;
        const CONTINUE = 4;
    }
}

impl Checker<'_> {
    pub(super) fn can_reach_end(&self, body: &Stmt) -> bool {
        let ends_in_return = |last: &Stmt| matches!(last.kind, StmtKind::Return(_));
        !matches!(&body.kind, StmtKind::Block(inner) if inner.last().is_some_and(ends_in_return))
            && self.exits(body).contains(Exits::END)
    }

    fn exits(&self, statement: &Stmt) -> Exits {
        match &statement.kind {
            StmtKind::Block(inner) => self.sequence_exits(inner),
            StmtKind::If { condition, then, otherwise, .. } => {
                let otherwise = || otherwise.as_ref().map_or(Exits::END, |otherwise| self.exits(otherwise));
                match self.truth(*condition) {
                    Some(true) => self.exits(then),
                    Some(false) => otherwise(),
                    None => self.exits(then) | otherwise(),
                }
            }
            StmtKind::Loop(repeated) => {
                let body = self.exits(&repeated.body);
                let tests = repeated.tests_first || body.intersects(Exits::END | Exits::CONTINUE);
                let can_fail = repeated.condition.is_some_and(|condition| self.truth(condition) != Some(true));
                if body.contains(Exits::BREAK) || tests && can_fail { Exits::END } else { Exits::empty() }
            }
            StmtKind::Switch { selector, cases, .. } => self.switch_exits(*selector, cases),
            StmtKind::Break => Exits::BREAK,
            StmtKind::Continue => Exits::CONTINUE,
            StmtKind::Return(_) => Exits::empty(),
            _ => Exits::END,
        }
    }

    pub(super) fn can_run_through(&self, statements: &[Stmt]) -> bool {
        self.sequence_exits(statements).contains(Exits::END)
    }

    /// The value that a condition always has. One constant operand of `&&` or `||` can settle it.
    pub(super) fn truth(&self, condition: ExprId) -> Option<bool> {
        let is_bool = self.kind(self.type_of(condition)) == Type::Scalar(Scalar::Bool);
        let (left, right, deciding) = match self.program[condition].kind {
            ExprKind::And(left, right) | ExprKind::Binary(BinaryOp::BitAnd, left, right) if is_bool => {
                (left, right, false)
            }
            ExprKind::Or(left, right) | ExprKind::Binary(BinaryOp::BitOr, left, right) if is_bool => {
                (left, right, true)
            }
            ExprKind::Unary(UnaryOp::Not, operand) if is_bool => return self.truth(operand).map(|value| !value),
            _ => return self.evaluate_scalar(condition).map(is_true),
        };
        match [right, left].map(|operand| self.truth(operand)) {
            values if values.contains(&Some(deciding)) => Some(deciding),
            [right, left] => right.and(left),
        }
    }

    fn sequence_exits(&self, statements: &[Stmt]) -> Exits {
        let mut exits = Exits::END;
        for statement in statements {
            if exits.contains(Exits::END) {
                exits = (exits - Exits::END) | self.exits(statement);
            }
        }
        exits
    }

    /// Whether each value that a selector can have, as a constant or an enum, has a label of its own.
    pub(super) fn covers_every_value(&self, selector: ExprId, cases: &[Case]) -> bool {
        let ty = self.type_of(selector);
        let known = self.evaluate_integer(selector).map(|value| vec![value]);
        let possible = match self.kind(ty) {
            Type::Enum(id) => known.or_else(|| self.enums[id.0 as usize].values.clone()),
            _ => known,
        };
        possible.zip(self.numeric(ty)).is_some_and(|(values, (scalar, _))| {
            let labels: rustc_hash::FxHashSet<_> = cases.iter().flat_map(|case| &case.labels).collect();
            values.into_iter().all(|value| labels.contains(&Some(label_bits(value, scalar))))
        })
    }

    fn switch_exits(&self, selector: ExprId, cases: &[Case]) -> Exits {
        let has_default = cases.iter().any(|case| case.labels.contains(&None));
        let mut exits =
            if has_default || self.covers_every_value(selector, cases) { Exits::empty() } else { Exits::BREAK };
        for case in cases.iter().filter(|case| !case.labels.is_empty()) {
            exits = (exits - Exits::END) | self.sequence_exits(&case.body);
        }
        let ends = exits.intersects(Exits::END | Exits::BREAK);
        (exits & Exits::CONTINUE) | if ends { Exits::END } else { Exits::empty() }
    }
}

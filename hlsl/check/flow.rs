//! Reachability: whether control can fall off the end of a function.

use crate::constant::Constants;
use crate::hir::{Case, ExprId, Stmt, StmtKind};

bitflags::bitflags! {
    /// The ways out of a statement, other than `return`.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 2;
        const CONTINUE = 4;
    }
}

/// Follows statements along the branches that their conditions allow.
pub(super) struct Flow<'p>(pub Constants<'p>);

impl Flow<'_> {
    pub fn can_reach_end(&self, body: &Stmt) -> bool {
        // Nearly every function ends so, which saves the walk.
        let is_return = |last: &Stmt| matches!(last.kind, StmtKind::Return(_));
        let ends_in_return = matches!(&body.kind, StmtKind::Block(inner) if inner.last().is_some_and(is_return));
        !ends_in_return && self.exits(body).contains(Exits::END)
    }

    fn exits(&self, statement: &Stmt) -> Exits {
        match &statement.kind {
            StmtKind::Block(inner) => self.sequence_exits(inner),
            StmtKind::If { condition, then, otherwise, .. } => {
                let otherwise = || otherwise.as_ref().map_or(Exits::END, |otherwise| self.exits(otherwise));
                match self.0.truth(*condition) {
                    Some(true) => self.exits(then),
                    Some(false) => otherwise(),
                    None => self.exits(then) | otherwise(),
                }
            }
            StmtKind::Loop(repeated) => {
                let body = self.exits(&repeated.body);
                let tests = repeated.tests_first || body.intersects(Exits::END | Exits::CONTINUE);
                let can_fail = repeated.condition.is_some_and(|condition| self.0.truth(condition) != Some(true));
                if body.contains(Exits::BREAK) || (tests && can_fail) { Exits::END } else { Exits::empty() }
            }
            StmtKind::Switch { selector, cases, .. } => self.switch_exits(*selector, cases),
            StmtKind::Break => Exits::BREAK,
            StmtKind::Continue => Exits::CONTINUE,
            StmtKind::Return(_) => Exits::empty(),
            _ => Exits::END,
        }
    }

    pub fn can_run_through(&self, statements: &[Stmt]) -> bool {
        self.sequence_exits(statements).contains(Exits::END)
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

    fn switch_exits(&self, selector: ExprId, cases: &[Case]) -> Exits {
        let has_default = cases.iter().any(|case| case.labels.contains(&None));
        let mut exits =
            if has_default || self.0.covers_every_value(selector, cases) { Exits::empty() } else { Exits::BREAK };
        for case in cases.iter().filter(|case| !case.labels.is_empty()) {
            exits = (exits - Exits::END) | self.sequence_exits(&case.body);
        }
        let ends = exits.intersects(Exits::END | Exits::BREAK);
        (exits & Exits::CONTINUE) | if ends { Exits::END } else { Exits::empty() }
    }
}

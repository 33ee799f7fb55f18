//! Statements other than loops.

use dxil::Op;
use hlsl::hir::{BranchHint, Case, ExprId, LocalId, Modifiers, Stmt, StmtKind};
use hlsl::types::Type;

use super::builder::set_hint;
use super::error::Result;
use super::frame::Breakable;
use super::function_builder::FunctionBuilder;
use super::intrinsics;
use super::place::{Place, Rvalue};
use super::slots::Edge;
use super::syntax::Named;

impl<'a> FunctionBuilder<'a> {
    pub fn statement(&mut self, statement: &Stmt) -> Result<()> {
        if !self.is_reachable {
            return Ok(());
        }
        self.nested(statement.span, |cx| cx.reached_statement(statement))
    }

    fn reached_statement(&mut self, statement: &Stmt) -> Result<()> {
        self.begin(statement);
        match &statement.kind {
            StmtKind::Block(statements) => statements.iter().try_for_each(|inner| self.statement(inner))?,
            StmtKind::Expr(value) => drop(self.place(*value)?),
            StmtKind::Declare(local, init) => {
                self.declare(*local, *init)?;
                self.watch(*local);
            }
            StmtKind::DeclareStatic(global) => self.declare_static(*global)?,
            StmtKind::If { .. } => self.if_else(statement)?,
            StmtKind::Loop(repeated) => self.repeated(repeated, statement.span)?,
            StmtKind::Switch { selector, cases, hint } => self.switch(*selector, cases, *hint)?,
            StmtKind::Break => {
                let innermost = self.frame().breakables.len() - 1;
                self.mark_loop_exit(innermost);
                let edge = self.leave();
                self.frame().breakables[innermost].breaks.extend(edge);
            }
            StmtKind::Continue => {
                let edge = self.leave();
                let innermost = self.frame().breakables.iter_mut().rfind(|breakable| breakable.is_loop);
                innermost.expect("the checker allows `continue` only in a loop").continues.extend(edge);
            }
            StmtKind::Return(value) => self.return_value(*value)?,
            StmtKind::Discard => drop(self.b.dx(Op::Discard, self.b.context.void(), &[self.b.bool(true)])),
        }
        Ok(())
    }

    fn begin(&mut self, statement: &Stmt) {
        if !matches!(statement.kind, StmtKind::Block(_)) {
            self.locate(statement.span);
            self.describe_changes();
        }
    }

    fn declare(&mut self, local: LocalId, init: Option<ExprId>) -> Result<()> {
        let frame = self.frame();
        let function = frame.function;
        let effects = frame.effects.clone();
        let declared = &self.program[function].locals[local.0 as usize];
        let is_precise = declared.modifiers.contains(Modifiers::PRECISE);
        if let Some(init) = init
            .filter(|_| !effects.writes(Named::Local(local)) && !is_precise && !self.has_precise_fields(declared.ty))
        {
            // An initialiser may name the variable that it sets.
            self.frame().locals[local.0 as usize] = None;
            let value = self.value(init)?;
            self.frame().locals[local.0 as usize] = Some(Place::of(value, declared.ty));
            return Ok(());
        }
        if !effects.shared_by_cases.contains(&local) {
            self.frame().locals[local.0 as usize] = Some(Place { is_precise, ..self.new_variable(declared.ty)? });
        }
        self.watch_accesses(local);
        let variable = self.local(local);
        match init {
            Some(init) => {
                let source = self.place(init)?;
                self.copy(&variable, &source)
            }
            None => self.construct(&variable),
        }
    }

    /// Gives the objects in a variable without an initialiser the state that they start in.
    pub fn construct(&mut self, place: &Place<'a>) -> Result<()> {
        if let Type::Object(object) = self.types.get(place.ty) {
            return intrinsics::construct_object(self, object)?.map_or(Ok(()), |parts| self.store(place, &parts));
        }
        if self.types.holds_objects(place.ty) {
            for i in 0..self.member_count(place.ty)? {
                let member = self.nth_member(place, i)?;
                self.construct(&member)?;
            }
        }
        Ok(())
    }

    /// All arms of a chain of `else if` meet in one block.
    fn if_else(&mut self, mut statement: &Stmt) -> Result<()> {
        let mut ends = Vec::new();
        let mut live = None;
        while let StmtKind::If { condition, then, otherwise, hint } = &statement.kind {
            let condition = self.scalar(*condition)?;
            let live_in_arm = self.slots.len();
            live.get_or_insert(live_in_arm);
            let skipped = self.fork(condition, *hint);
            self.statement(then)?;
            ends.extend(self.leave());
            self.join(skipped, live_in_arm);
            match otherwise.as_deref().filter(|_| self.is_reachable) {
                Some(next @ Stmt { kind: StmtKind::If { .. }, .. }) => statement = next,
                last => {
                    last.map_or(Ok(()), |last| self.statement(last))?;
                    break;
                }
            }
            self.begin(statement);
        }
        ends.extend(self.leave());
        self.join(ends, live.expect("the statement is an `if`"));
        Ok(())
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], hint: BranchHint) -> Result<()> {
        let selector = self.scalar(selector)?;
        let live = self.slots.len();
        let label_value = |label: u64| selector.ty().const_int(label);
        let default = cases.iter().position(|case| case.labels.contains(&None)).unwrap_or(cases.len());
        // The way into each case, and last the way past them all.
        let mut entries: Vec<Option<Edge>> = (0..=cases.len()).map(|_| None).collect();
        if selector.as_int().is_some() {
            let chosen =
                cases.iter().position(|case| case.labels.iter().flatten().any(|&label| label_value(label) == selector));
            entries[chosen.unwrap_or(default)] = self.leave();
        } else {
            let mut entry = |cx: &Self, case: usize| entries[case].get_or_insert_with(|| cx.new_edge()).block;
            let default = entry(self, default);
            let labels = cases
                .iter()
                .enumerate()
                .flat_map(|(i, case)| case.labels.iter().flatten().map(move |&label| (label, i)));
            let arms: Vec<_> = labels.map(|(label, case)| (label_value(label), entry(self, case))).collect();
            let switch = self.b.llvm.switch(selector, default);
            arms.into_iter().for_each(|(label, block)| switch.add_case(label, block));
            set_hint(switch, hint);
            self.is_reachable = false;
        }
        self.frame().breakables.push(Breakable::default());
        for (case, entry) in cases.iter().zip(&mut entries) {
            let fallen = self.leave();
            self.join(fallen.into_iter().chain(entry.take()), live);
            case.body.iter().try_for_each(|statement| self.statement(statement))?;
        }
        let fallen = self.leave();
        let breaks = self.pop_breakable().breaks;
        self.join(breaks.into_iter().chain(fallen).chain(entries.pop().flatten()), live);
        Ok(())
    }

    pub fn pop_breakable(&mut self) -> Breakable<'a> {
        self.frame().breakables.pop().expect("each pop follows a push")
    }

    fn return_value(&mut self, value: Option<ExprId>) -> Result<()> {
        let value = match value {
            None => Rvalue::void(),
            Some(value) => {
                let mut place = self.place(value)?;
                // The call's own variables end here, so their memory can be handed over without a copy.
                place.is_frozen |= place
                    .variable()
                    .is_some_and(|variable| variable.global.is_none() && variable.depth == self.frames.len());
                self.read(&place)?
            }
        };
        self.mark_loop_exit(0);
        let arrival = self.leave().map(|edge| (edge, value));
        self.frame().returns.extend(arrival);
        Ok(())
    }

    /// Marks a jump out of `breakables[outermost..]`, so that wave operations on the way stay in their loop.
    fn mark_loop_exit(&mut self, outermost: usize) {
        if let Some(token) = self.frame().breakables[outermost..].iter().rev().find_map(|breakable| breakable.token) {
            let outside = self.new_edge();
            self.b.llvm.leave_loop(token);
            self.b.llvm.br(outside.block);
            self.resume(outside);
        }
    }
}

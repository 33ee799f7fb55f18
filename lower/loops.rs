//! Loops: unrolled here when `[unroll]` asks and the condition folds, and otherwise given their phis.

use hlsl::Span;
use hlsl::hir::{BinaryOp, BranchHint, ExprId, ExprKind, Literal, Loop, LoopHint};

use super::error::{Error, Result};
use super::frame::Breakable;
use super::function_builder::FunctionBuilder;
use super::syntax::{Named, has_branch, is_cheap};

use crate::ffi;
use crate::ir::vocabulary::{MOST_TRIPS, OPTIONAL_UNROLL};

/// The most iterations of an unrolled loop whose condition is known each time.
const MOST_COUNTED_ITERATIONS: u32 = 1 << 17;

impl<'a> FunctionBuilder<'a> {
    pub fn repeated(&mut self, repeated: &Loop, span: Span) -> Result<()> {
        let never_repeats = repeated.condition.is_some_and(|condition| self.literal_bool(condition) == Some(false));
        let is_unrolled = match repeated.hint {
            _ if never_repeats => self.try_unrolling(repeated, None, span)?,
            LoopHint::Unroll(count) => self.try_unrolling(repeated, count, span)?,
            _ => false,
        };
        if is_unrolled { Ok(()) } else { self.rolled(repeated, span) }
    }

    fn literal_bool(&self, id: ExprId) -> Option<bool> {
        match self.program[id].kind {
            ExprKind::Literal(Literal::Bool(value)) => Some(value),
            ExprKind::Literal(Literal::Int(value)) => Some(value != 0),
            ExprKind::Convert(inner) => self.literal_bool(inner),
            _ => None,
        }
    }

    /// Unrolls into blocks of their own, which are left unreachable if the loop turns out not to end.
    fn try_unrolling(&mut self, repeated: &Loop, count: Option<u32>, span: Span) -> Result<bool> {
        let start = self.new_edge();
        let first_block = start.block;
        let live = self.slots.len();
        let reported = self.shared.diagnostics.len();
        let before = self.leave().expect("statements are emitted only where they can run");
        let frame = self.frame();
        let returns = frame.returns.len();
        let continues: Vec<usize> = frame.breakables.iter().map(|outer| outer.continues.len()).collect();

        self.resume(start);
        self.frame().breakables.push(Breakable { is_loop: true, ..Breakable::default() });
        let has_ended = self.iterations(repeated, count, span)?;
        let breaks = self.pop_breakable().breaks;
        if has_ended {
            self.b.llvm.position_at_end(before.block);
            self.b.llvm.br(first_block);
            self.join(breaks, live);
        } else {
            let frame = self.frame();
            frame.returns.truncate(returns);
            frame.breakables.iter_mut().zip(continues).for_each(|(outer, length)| outer.continues.truncate(length));
            self.shared.retract(reported);
            self.resume(before);
        }
        Ok(has_ended)
    }

    /// Emits one iteration after another, and says whether the loop came to its end.
    fn iterations(&mut self, repeated: &Loop, count: Option<u32>, span: Span) -> Result<bool> {
        let live = self.slots.len();
        let counted = repeated.condition.filter(|&condition| self.literal_bool(condition) != Some(true));
        let mut hopeful = 0;
        let mut may_end = None;
        for iteration in 0..=MOST_COUNTED_ITERATIONS {
            let mut is_known = counted.is_some();
            if let Some(condition) = counted.filter(|_| repeated.tests_first || iteration > 0) {
                self.locate(self.program[condition].span);
                let condition = self.scalar(condition)?;
                is_known = condition.is_constant();
                if count != Some(iteration) {
                    let exit = self.fork(condition, BranchHint::None);
                    self.innermost().breaks.extend(exit);
                }
            }
            if count == Some(iteration) {
                let exit = self.leave();
                self.innermost().breaks.extend(exit);
            }
            if !is_known && count.is_none() {
                hopeful += 1;
                if hopeful > MOST_TRIPS || !*may_end.get_or_insert_with(|| self.may_end_by_itself(repeated)) {
                    return Ok(false);
                }
            }
            self.iteration(repeated, live)?;
            if !self.is_reachable {
                return Ok(true);
            }
        }
        let message =
            format!("this loop cannot be unrolled: it exceeds the limit of {MOST_COUNTED_ITERATIONS} iterations");
        Err(self.place_error(Error::Unplaced(message), span))
    }

    /// Whether a loop can come to a known end although its condition is not known.
    fn may_end_by_itself(&mut self, repeated: &Loop) -> bool {
        let is_compound = |id: ExprId| {
            matches!(
                self.program[id].kind,
                ExprKind::And(..)
                    | ExprKind::Binary(BinaryOp::BitAnd, ..)
                    | ExprKind::Unary(..)
                    | ExprKind::Call { .. }
            )
        };
        repeated.condition.is_some_and(is_compound) || self.effects.of_loop(repeated).has_exits
    }

    /// The body and the step.
    fn iteration(&mut self, repeated: &Loop, live: usize) -> Result<()> {
        self.statement(&repeated.body)?;
        let fallen = self.leave();
        let continues = std::mem::take(&mut self.innermost().continues);
        self.join(continues.into_iter().chain(fallen), live);
        if let Some(step) = repeated.step.filter(|_| self.is_reachable) {
            self.locate(self.program[step].span);
            self.place(step)?;
        }
        Ok(())
    }

    fn innermost(&mut self) -> &mut Breakable<'a> {
        self.frame().breakables.last_mut().expect("a loop is being emitted")
    }

    fn rolled(&mut self, repeated: &Loop, span: Span) -> Result<()> {
        // A loop that is known to run once tests at its bottom, which saves a branch in each iteration.
        let mut tests_first = repeated.tests_first;
        if let Some(condition) =
            repeated.condition.filter(|&condition| tests_first && is_cheap(self.program, condition))
        {
            match self.scalar(condition)?.as_int() {
                Some(0) => return Ok(()),
                known => tests_first = known.is_none(),
            }
        }
        let b = self.b;
        let live = self.slots.len();
        let before = b.llvm.block();
        let header = b.llvm.function().append_block();
        b.llvm.br(header);
        b.llvm.position_at_end(header);
        let mut phis = vec![];
        for slot in self.slots_written_by(repeated) {
            let initial = self.slots[slot];
            let phi = b.phi(header, [(initial, before)]);
            self.slots[slot] = *phi;
            phis.push((slot, phi, initial));
        }

        self.locate(span);
        let token = self.mark_header(repeated);
        self.frame().breakables.push(Breakable { is_loop: true, token: Some(token), ..Breakable::default() });
        if let Some(condition) = repeated.condition.filter(|_| tests_first) {
            let condition = self.scalar(condition)?;
            let exit = self.fork(condition, BranchHint::None);
            self.innermost().breaks.extend(exit);
        }
        self.iteration(repeated, live)?;
        let again = match repeated.condition.filter(|_| !tests_first && self.is_reachable) {
            Some(condition) => self.scalar(condition)?,
            None => b.bool(true),
        };
        let mut exits = self.pop_breakable().breaks;
        if again.as_int() == Some(0) {
            exits.extend(self.leave());
        } else if self.is_reachable {
            self.locate(span);
            let exit = again.as_int().is_none().then(|| self.new_edge());
            match &exit {
                Some(exit) => b.llvm.cond_br(again, header, exit.block),
                None => b.llvm.br(header),
            };
            phis.iter().for_each(|&(slot, phi, _)| phi.add_incoming(self.slots[slot], b.llvm.block()));
            exits.extend(exit);
        }
        // What the loop left as it was keeps the value, perhaps a constant, that it had before.
        for (slot, phi, initial) in phis {
            if phi.incoming().all(|(value, _)| value == *phi || value == initial) {
                phi.replace_uses(initial);
                exits.iter_mut().filter(|exit| exit.slots[slot] == *phi).for_each(|exit| exit.slots[slot] = initial);
            }
        }
        self.join(exits, live);
        Ok(())
    }

    /// Tells the passes what the source asks of a loop that is still rolled, and gives its token.
    fn mark_header(&self, repeated: &Loop) -> ffi::Value<'a> {
        let token = self.b.llvm.begin_loop(match repeated.hint {
            LoopHint::None | LoopHint::FastOpt => None,
            LoopHint::Loop => Some(ffi::LoopHint::DontUnroll),
            LoopHint::Unroll(count) => Some(count.map_or(ffi::LoopHint::Unroll, ffi::LoopHint::UnrollCount)),
        });
        if matches!(repeated.hint, LoopHint::Unroll(_)) && !self.has_plain_test(repeated) {
            token.set_tag(OPTIONAL_UNROLL, 1);
        }
        token
    }

    /// Whether the test is at the bottom, or so short that DXC is sure to move it there. Only then does DXC report an
    /// `[unroll]` that cannot be met; otherwise it leaves the loop as it is.
    fn has_plain_test(&self, repeated: &Loop) -> bool {
        let condition = repeated.condition.filter(|&condition| self.literal_bool(condition).is_none());
        let is_short = |condition| is_cheap(self.program, condition) && !has_branch(self.program, condition);
        condition.is_some_and(|condition| !repeated.tests_first || is_short(condition))
    }

    fn slots_written_by(&mut self, repeated: &Loop) -> Vec<usize> {
        let effects = self.effects.of_loop(repeated);
        let mut slots = vec![];
        let frame = self.frames.last().expect("a loop is in a function");
        for (named, fields) in &effects.writes {
            let place = match *named {
                Named::Local(local) => frame.locals[local.0 as usize].as_ref(),
                Named::This => frame.this.as_ref(),
                Named::Global(global) => {
                    slots.extend(self.guard_slot(global));
                    self.global_place(global)
                }
            };
            if let Some(place) = place
                && let Some(variable) = place.variable()
            {
                slots.extend(variable.slots(place.fields().chain(fields.iter().copied())));
            }
        }
        // A local of the loop's own may still be bound from an earlier copy of the loop.
        slots.retain(|&slot| slot < self.slots.len());
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}

//! `count-trips`: gives a count to an `[unroll]` loop that goes a fixed distance from a run-time start.
//!
//! LLVM finds no count for `for (i = first; i < first + 4; i++)`, since the sum may wrap. Then the first test fails, so
//! that one stays. The others become tests of a counter that starts at zero.

use rustc_hash::FxHashMap;

use crate::ffi::{Analyses, Block, Builder, Change, Function, IntPredicate, LoopHint, Opcode, Value};
use crate::ir::vocabulary::{MOST_TRIPS, Marker};
use crate::passes::{Result, Scope};

/// How many instructions deep a start or a bound is taken apart.
const DEPTH: u32 = 6;

pub fn run(function: Function, Scope { analyses, .. }: Scope) -> Result<Change> {
    let mut changed = false;
    for marker in function.markers(Marker::Loop) {
        if LoopHint::of_marker(marker) == Some(LoopHint::Unroll)
            && let Some(counted) = Counted::of(marker.block(), analyses)
        {
            counted.add_counter();
            LoopHint::UnrollCount(counted.passes).give_to_marker(marker);
            changed = true;
        }
    }
    Ok(Change::Flow.when(changed))
}

/// A loop with a test that lets it go on a known number of times, if it does the first time.
struct Counted<'a> {
    header: Block<'a>,
    latch: Block<'a>,
    branch: Value<'a>,
    /// What the test gives while the loop goes on.
    goes_on: bool,
    passes: u32,
}

impl<'a> Counted<'a> {
    fn of(header: Block<'a>, analyses: Analyses<'a>) -> Option<Self> {
        let latch = header.predecessors().find(|&block| analyses.dominates(header, block))?;
        if header.predecessors().count() != 2 {
            return None;
        }
        let is_inside = |block: Block| analyses.loop_at(header).is_some_and(|it| it.contains(block));
        [header, latch].into_iter().find_map(|block| {
            let branch = block.terminator().filter(|last| last.is(Opcode::Br))?;
            let test = branch.condition().filter(|test| test.is(Opcode::ICmp) && test.operand(0).ty().bits() == 32)?;
            // Lowering puts the way that stays in the loop first, unless the test is that of a `break`.
            let goes_on = is_inside(branch.successor(0));
            if goes_on == is_inside(branch.successor(1)) {
                return None;
            }
            let predicate = test.int_predicate()?;
            let left = Linear::in_loop(test.operand(0), header, latch)?;
            let right = Linear::in_loop(test.operand(1), header, latch)?;
            // Both sides must start from the same values from before the loop. Between constants, LLVM finds the count.
            let is_fixed = |value: &Value| !value.is_instruction() || !is_inside(value.block());
            if left.terms != right.terms || left.terms.is_empty() || !left.terms.keys().all(is_fixed) {
                return None;
            }
            let fails = |&trip: &u32| holds(predicate, left.at(trip) - right.at(trip)) != goes_on;
            let passes = (0..=MOST_TRIPS).find(fails).filter(|&passes| passes > 0)?;
            Some(Self { header, latch, branch, goes_on, passes })
        })
    }

    fn add_counter(&self) {
        let builder = Builder::before(self.branch);
        let word = |number: u32| builder.context().const_i32(number);
        let counter = builder.phi(self.header, word(0).ty());
        let test = self.branch.condition().expect("the branch has a test");
        let is_later = builder.icmp(IntPredicate::Ne, *counter, word(0));
        let is_entered = builder.or(is_later, if self.goes_on { test } else { builder.not(test) });
        self.branch
            .set_condition(builder.and(builder.icmp(IntPredicate::Ult, *counter, word(self.passes)), is_entered));
        if !self.goes_on {
            let [exit, body] = [0, 1].map(|side| self.branch.successor(side));
            self.branch.set_successor(0, body);
            self.branch.set_successor(1, exit);
        }
        builder.take_place_of(self.latch.terminator().expect("a latch branches"));
        let next = builder.add(*counter, word(1));
        for from in self.header.predecessors() {
            counter.add_incoming(if from == self.latch { next } else { word(0) }, from);
        }
    }
}

/// The sum of some multiples of values, of `offset`, and of `step` for each trip of a loop.
#[derive(Default)]
struct Linear<'a> {
    terms: FxHashMap<Value<'a>, i32>,
    offset: i32,
    step: i32,
}

impl<'a> Linear<'a> {
    fn of(value: Value<'a>) -> Self {
        let mut linear = Self::default();
        linear.add(value, 1, DEPTH);
        linear
    }

    /// With each counter of the loop replaced by its start and its step. `None` if one has no constant step.
    fn in_loop(value: Value<'a>, header: Block<'a>, latch: Block<'a>) -> Option<Self> {
        let mut linear = Self::of(value);
        for counter in header.phis() {
            let Some(factor) = linear.terms.remove(&*counter) else { continue };
            let taken = |is_back: bool| counter.incoming().find(|&(_, from)| (from == latch) == is_back);
            let next = Self::of(taken(true)?.0);
            if !next.terms.iter().eq([(&*counter, &1)]) {
                return None;
            }
            linear.step = linear.step.wrapping_add(next.offset.wrapping_mul(factor));
            linear.add(taken(false)?.0, factor, DEPTH);
        }
        linear.terms.retain(|_, factor| *factor != 0);
        Some(linear)
    }

    fn add(&mut self, value: Value<'a>, factor: i32, depth: u32) {
        let small = |value: Value| i32::try_from(value.as_signed()?).ok();
        if let Some(constant) = small(value) {
            self.offset = self.offset.wrapping_add(constant.wrapping_mul(factor));
            return;
        }
        let mut add_operand = |index, by: i32| self.add(value.operand(index), factor.wrapping_mul(by), depth - 1);
        match value.opcode().filter(|_| depth > 0) {
            Some(opcode @ (Opcode::Add | Opcode::Sub | Opcode::Or)) if opcode != Opcode::Or || is_disjoint(value) => {
                add_operand(0, 1);
                add_operand(1, if opcode == Opcode::Sub { -1 } else { 1 });
            }
            Some(Opcode::Mul) if let Some(by) = small(value.operand(1)) => add_operand(0, by),
            Some(Opcode::Mul) if let Some(by) = small(value.operand(0)) => add_operand(1, by),
            Some(Opcode::Shl) if let Some(bits @ 0..31) = small(value.operand(1)) => add_operand(0, 1 << bits),
            _ => {
                let known = self.terms.entry(value).or_default();
                *known = known.wrapping_add(factor);
            }
        }
    }

    fn at(&self, trip: u32) -> i64 {
        i64::from(self.offset) + i64::from(self.step) * i64::from(trip)
    }
}

/// Whether an `or` with a constant only sets bits that are clear, and so adds.
fn is_disjoint(or: Value) -> bool {
    let clear = or.block().function().module().known_zeros(or.operand(0));
    or.operand(1).as_int().is_some_and(|bits| bits & !clear == 0)
}

/// The verdict of a comparison whose left side is greater by `difference`, where neither has wrapped.
fn holds(predicate: IntPredicate, difference: i64) -> bool {
    use IntPredicate::*;
    match predicate {
        Eq => difference == 0,
        Ne => difference != 0,
        Ult | Slt => difference < 0,
        Ule | Sle => difference <= 0,
        Ugt | Sgt => difference > 0,
        Uge | Sge => difference >= 0,
    }
}

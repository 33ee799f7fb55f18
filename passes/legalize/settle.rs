//! `settle-resources`: finds the one resource that a variable can hold where it is used.
//!
//! After `if (flip) to = back;` a variable holds either of two resources, but inside a second `if (flip)` only one. DXC
//! gets there by threading jumps, which we never do. Must run before InstCombine turns the choices into arithmetic.

use rustc_hash::FxHashSet;

use super::resources::NO_RANGE;
use crate::ffi::{Analyses, Block, Builder, Change, Function, IntPredicate, Opcode, Value};
use crate::ir::dependence::alternatives;
use crate::ir::vocabulary::Marker;
use crate::passes::{Result, Scope};

/// How many dominators are searched for the conditions under which a block runs.
const MOST_DOMINATORS: usize = 64;
/// How many instructions deep a condition is evaluated.
const DEPTH: u32 = 4;

pub fn run(function: Function, Scope { analyses, .. }: Scope) -> Result<Change> {
    let mut changed = false;
    for handle in function.markers(Marker::Handle) {
        let range = handle.operand(0);
        if range.is_constant() || alternatives(range).sources.len() < 2 {
            continue;
        }
        if let [only] = possible_ranges(range, &Facts::at(handle.block(), analyses), analyses)[..]
            && only.as_int().is_some_and(|only| only != u64::from(NO_RANGE))
        {
            handle.set_operand(0, only);
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

/// The sources of `range`, without those that are chosen only where the facts at its use do not hold.
fn possible_ranges<'a>(range: Value<'a>, at_use: &Facts<'a>, analyses: Analyses<'a>) -> Vec<Value<'a>> {
    let mut pending = vec![range];
    let mut seen = FxHashSet::default();
    let mut ranges = Vec::new();
    while let Some(value) = pending.pop() {
        match value.opcode() {
            _ if !seen.insert(value) || value.is_undef() => {}
            Some(Opcode::Select) => match at_use.evaluate(value.operand(0), DEPTH) {
                Some(verdict) => pending.push(value.operand(if verdict.is_zero() { 2 } else { 1 })),
                None => pending.extend(value.operands().skip(1)),
            },
            // What is known of this iteration says nothing of the one before.
            Some(Opcode::Phi) if analyses.loop_at(value.block()).is_some() => {
                ranges.extend(alternatives(value).sources)
            }
            Some(Opcode::Phi) => {
                let is_possible = |from: Block| !at_use.contradicts(&Facts::on_edge(from, value.block(), analyses));
                pending.extend(
                    value.expect_phi().incoming().filter(|&(_, from)| is_possible(from)).map(|(source, _)| source),
                );
            }
            _ => ranges.push(value),
        }
    }
    let mut distinct = FxHashSet::default();
    ranges.retain(|&range| distinct.insert(range));
    ranges
}

/// What is known at some point of a function.
#[derive(Default)]
struct Facts<'a> {
    /// Values, each with the constant that it is.
    values: Vec<(Value<'a>, Value<'a>)>,
    /// Switches that took their default.
    defaults: Vec<Value<'a>>,
}

impl<'a> Facts<'a> {
    fn at(block: Block<'a>, analyses: Analyses<'a>) -> Self {
        let mut facts = Self::default();
        let dominators = std::iter::successors(Some(block), |&block| analyses.immediate_dominator(block));
        for block in dominators.take(MOST_DOMINATORS) {
            let mut predecessors = block.predecessors();
            if let (Some(only), None) = (predecessors.next(), predecessors.next()) {
                facts.add_edge(only, block);
            }
        }
        facts
    }

    /// With the constants that the phis of `to` take from this edge.
    fn on_edge(from: Block<'a>, to: Block<'a>, analyses: Analyses<'a>) -> Self {
        let mut facts = Self::at(from, analyses);
        if from.successors().filter(|&next| next == to).count() == 1 {
            facts.add_edge(from, to);
        }
        for phi in to.phis() {
            let taken = phi.incoming().find(|&(value, source)| source == from && value.as_int().is_some());
            facts.values.extend(taken.map(|(constant, _)| (*phi, constant)));
        }
        facts
    }

    /// Notes that the only edge between two blocks was taken.
    fn add_edge(&mut self, from: Block<'a>, to: Block<'a>) {
        let Some(fork) = from.terminator() else { return };
        let Some(condition) = fork.condition() else { return };
        if fork.is(Opcode::Br) {
            return self.add(condition, condition.context().const_bool(fork.successor(0) == to));
        }
        match fork.cases().find(|&(_, case)| case == to) {
            Some((label, _)) => self.add(condition, label),
            None => self.defaults.push(fork),
        }
    }

    fn add(&mut self, value: Value<'a>, constant: Value<'a>) {
        self.values.push((value, constant));
        let says_equal = if constant.is_zero() { IntPredicate::Ne } else { IntPredicate::Eq };
        if value.int_predicate() == Some(says_equal) && value.operand(1).as_int().is_some() {
            self.values.push((value.operand(0), value.operand(1)));
        }
    }

    fn contradicts(&self, other: &Self) -> bool {
        self.denies_any_of(other) || other.denies_any_of(self)
    }

    fn denies_any_of(&self, other: &Self) -> bool {
        let differs =
            |&(value, constant): &(Value, Value)| self.evaluate(value, DEPTH).is_some_and(|it| it != constant);
        let takes_a_case = |switch: &Value| {
            let selector = switch.condition().and_then(|selector| self.evaluate(selector, DEPTH));
            switch.cases().any(|(label, _)| Some(label) == selector)
        };
        other.values.iter().any(differs) || other.defaults.iter().any(takes_a_case)
    }

    /// The constant that an integer is, if the facts tell.
    fn evaluate(&self, value: Value<'a>, depth: u32) -> Option<Value<'a>> {
        if value.as_int().is_some() {
            return Some(value);
        }
        let context = value.context();
        let follows = |&(known, constant): &(Value<'a>, Value<'a>)| match known == value {
            true => Some(constant),
            false => known.implies(!constant.is_zero(), value).map(|holds| context.const_bool(holds)),
        };
        self.values.iter().find_map(follows).or_else(|| self.compute(value, depth.checked_sub(1)?))
    }

    fn compute(&self, instruction: Value<'a>, depth: u32) -> Option<Value<'a>> {
        let operand = |index| self.evaluate(instruction.operand(index), depth);
        let opcode = instruction.opcode()?;
        // On constants, a builder only folds.
        let builder = Builder::before(instruction);
        match opcode {
            Opcode::ICmp => Some(builder.icmp(instruction.int_predicate()?, operand(0)?, operand(1)?)),
            Opcode::And | Opcode::Or | Opcode::Xor => Some(builder.binary(opcode, operand(0)?, operand(1)?)),
            Opcode::ZExt => Some(builder.cast(opcode, operand(0)?, instruction.ty())),
            Opcode::Select => operand(if operand(0)?.is_zero() { 2 } else { 1 }),
            _ => None,
        }
    }
}

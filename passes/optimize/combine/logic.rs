//! Rules for `i1`. A negation moves into the comparisons below it, or out to a branch or select that swaps its ways.

use super::{Combiner, is_single};
use crate::ffi::{Change, Opcode, Value};

/// How deep a negation moves into a condition.
const DEPTH: u32 = 4;

/// `x`, for an `i1` that is `!x`.
pub fn negated(value: Value<'_>) -> Option<Value<'_>> {
    (value.is(Opcode::Xor) && value.operand(1).as_int() == Some(1)).then(|| value.operand(0))
}

/// Whether the opposite of a condition takes no more instructions than the condition frees.
fn is_free_to_invert(condition: Value, depth: u32) -> bool {
    match condition.opcode() {
        _ if negated(condition).is_some() => true,
        Some(Opcode::ICmp | Opcode::FCmp) => is_single(condition),
        Some(Opcode::And | Opcode::Or) if depth > 0 && is_single(condition) => {
            condition.operands().all(|part| is_free_to_invert(part, depth - 1))
        }
        _ => false,
    }
}

fn dual(opcode: Opcode) -> Opcode {
    if opcode == Opcode::And { Opcode::Or } else { Opcode::And }
}

impl<'a> Combiner<'a> {
    pub(super) fn logic(&self, instruction: Value<'a>, opcode: Opcode) -> Option<Value<'a>> {
        match opcode {
            Opcode::Xor => self.cheap_opposite(instruction, negated(instruction)?),
            Opcode::And | Opcode::Or => {
                let sides = [instruction.operand(0), instruction.operand(1)];
                let either_way = |rule: &dyn Fn(Value<'a>, Value<'a>) -> Option<Value<'a>>| {
                    rule(sides[0], sides[1]).or_else(|| rule(sides[1], sides[0]))
                };
                self.joint_test(instruction, opcode, sides)
                    .or_else(|| either_way(&|chain, test| self.joint_test_in_chain(instruction, opcode, chain, test)))
                    .or_else(|| either_way(&|not, other| self.de_morgan(instruction, opcode, not, other)))
            }
            _ => None,
        }
    }

    /// For `(a && b) && test`.
    fn joint_test_in_chain(
        &self,
        place: Value<'a>,
        opcode: Opcode,
        chain: Value<'a>,
        test: Value<'a>,
    ) -> Option<Value<'a>> {
        (0..2).filter(|_| chain.is(opcode) && is_single(chain)).find_map(|side| {
            let joint = self.joint_test(place, opcode, [chain.operand(side), test])?;
            Some(self.at(place).binary(opcode, chain.operand(1 - side), joint))
        })
    }

    /// `!a && b` as `!(a || !b)`.
    fn de_morgan(&self, place: Value<'a>, opcode: Opcode, not: Value<'a>, other: Value<'a>) -> Option<Value<'a>> {
        let plain = negated(not).filter(|&plain| is_single(not) && !is_free_to_invert(plain, DEPTH))?;
        let opposite = self.cheap_opposite(place, other)?;
        let builder = self.at(place);
        Some(builder.not(builder.binary(dual(opcode), plain, opposite)))
    }

    pub(super) fn cheap_opposite(&self, place: Value<'a>, condition: Value<'a>) -> Option<Value<'a>> {
        is_free_to_invert(condition, DEPTH).then(|| self.opposite(place, condition))
    }

    fn opposite(&self, place: Value<'a>, condition: Value<'a>) -> Value<'a> {
        if let Some(plain) = negated(condition) {
            return plain;
        }
        let left = condition.operand(0);
        let right = condition.operand(1);
        if let Some(predicate) = condition.int_predicate() {
            return self.at(place).icmp(predicate.inverse(), left, right);
        }
        if let Some(predicate) = condition.float_predicate() {
            let opposite = self.at(place).fcmp(predicate.inverse(), left, right);
            opposite.set_fast(condition.is_fast());
            return opposite;
        }
        let [left, right] = [left, right].map(|part| self.opposite(place, part));
        self.at(place).binary(dual(condition.opcode().expect("this is an `and` or an `or`")), left, right)
    }

    pub(super) fn swap_negated_branch(&mut self, branch: Value<'a>) {
        let Some((not, plain)) = branch.condition().and_then(|not| Some((not, negated(not)?))) else { return };
        let [yes, no] = [0, 1].map(|side| branch.successor(side));
        branch.set_condition(plain);
        branch.set_successor(0, no);
        branch.set_successor(1, yes);
        // The graph lists the ways in their order.
        self.change = Change::Flow;
        if !not.is_used() {
            self.erase(not);
        }
    }
}

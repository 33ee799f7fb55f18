//! Rules for selects and phis.

use dxil::Op;
use smallvec::SmallVec;

use super::facts::known_constant;
use super::logic::negated;
use super::{Combiner, is_single};
use crate::ffi::{IntPredicate, Opcode, Value};
use crate::ir::vocabulary::Marker;
use crate::passes::optimize::fold::fold;

/// A phi with more entries is left as it is.
const MOST_ENTRIES: u32 = 16;
/// Finding the end of more phis for each of them would take quadratic time.
const MOST_PHIS: usize = 256;
/// The longest chain of selects that an operation is moved into.
const MOST_NESTED: u32 = 8;
/// How far an arm is followed to see what its condition settles.
const DEPTH: u32 = 4;

fn is_number(value: Value) -> bool {
    value.as_int().is_some() || value.as_float().is_some()
}

/// The one operand that is no constant, with its position.
fn only_variable(instruction: Value<'_>) -> Option<(u32, Value<'_>)> {
    let mut variables = (0..).zip(instruction.operands()).filter(|(_, operand)| !operand.is_constant());
    variables.next().filter(|_| variables.next().is_none())
}

/// Whether an instruction computes a function of its operands alone, with no regard to other lanes.
fn is_arithmetic(value: Value) -> bool {
    use Opcode::*;
    match value.opcode().filter(|_| value.is_instruction()) {
        Some(Call) => {
            value.is_speculatable()
                && (value.operation().is_some() || matches!(value.marker(), Some(Marker::Guarded(_))))
        }
        Some(opcode) => opcode.is_binary() || opcode.is_cast() || matches!(opcode, FNeg | ICmp | FCmp),
        None => false,
    }
}

impl<'a> Combiner<'a> {
    pub(super) fn select(&self, select: Value<'a>) -> Option<Value<'a>> {
        let [condition, yes, no] = [0, 1, 2].map(|index| select.operand(index));
        if let Some(plain) = negated(condition) {
            return Some(self.at(select).select(plain, no, yes));
        }
        if select.ty() == self.flag && (yes.as_int().is_some() || no.as_int().is_some()) {
            return self.select_as_logic(select, condition, yes, no);
        }
        let known = [self.given(select, yes, true, DEPTH), self.given(select, no, false, DEPTH)];
        if known != [yes, no] {
            return Some(self.at(select).select(condition, known[0], known[1]));
        }
        self.nested_select(select, condition, yes, no).or_else(|| self.select_as_extreme(select)).or_else(|| {
            let position = self.only_difference(&[yes, no])?;
            let builder = self.at(select);
            let chosen = builder.select(condition, yes.operand(position), no.operand(position));
            Some(self.copy_with(yes, position, chosen))
        })
    }

    /// What an arm of a select comes to where the condition `holds`, or does not.
    fn given(&self, select: Value<'a>, arm: Value<'a>, holds: bool, depth: u32) -> Value<'a> {
        let condition = select.operand(0);
        let equality = known_constant(condition, holds);
        if arm.is(Opcode::Select) && depth > 0 {
            let test = arm.operand(0);
            let by_equality = || {
                let ((x, number), (y, other)) = equality.zip(known_constant(test, true))?;
                (x == y).then_some(number == other)
            };
            if let Some(verdict) = (test == condition).then_some(holds).or_else(by_equality) {
                return self.given(select, arm.operand(if verdict { 1 } else { 2 }), holds, depth - 1);
            }
        }
        equality.and_then(|(x, number)| self.evaluate(arm, x, number, DEPTH)).unwrap_or(arm)
    }

    /// The constant that a value is if `x` is `number`, where it is computed from nothing else.
    fn evaluate(&self, value: Value<'a>, x: Value<'a>, number: Value<'a>, depth: u32) -> Option<Value<'a>> {
        if value == x {
            return Some(number);
        }
        let (position, operand) = (depth > 0 && value.is_instruction()).then(|| only_variable(value))??;
        let operand = self.evaluate(operand, x, number, depth - 1)?;
        (is_arithmetic(value) && value.ty().bits() != 16).then(|| self.result_for(value, position, operand))?
    }

    fn select_as_logic(&self, select: Value<'a>, test: Value<'a>, yes: Value<'a>, no: Value<'a>) -> Option<Value<'a>> {
        let opposite = || self.cheap_opposite(select, test);
        let (opcode, left, right) = match (yes.as_int(), no.as_int()) {
            (Some(0), Some(1)) => return Some(self.at(select).not(test)),
            (_, Some(0)) => (Opcode::And, test, yes),
            (Some(1), _) => (Opcode::Or, test, no),
            (Some(0), _) => (Opcode::And, opposite()?, no),
            _ => (Opcode::Or, opposite()?, yes),
        };
        Some(self.at(select).binary(opcode, left, right))
    }

    fn nested_select(&self, select: Value<'a>, test: Value<'a>, yes: Value<'a>, no: Value<'a>) -> Option<Value<'a>> {
        let parts = |arm: Value<'a>| arm.is(Opcode::Select).then(|| [0, 1, 2].map(|index| arm.operand(index)));
        let builder = || self.at(select);
        // The joint condition is shared by all the components of a vector.
        match (parts(yes), parts(no)) {
            (Some([inner, chosen, other]), _) if other == no && is_single(yes) => {
                Some(builder().select(builder().and(test, inner), chosen, no))
            }
            (_, Some([inner, chosen, other])) if chosen == yes && is_single(no) => {
                Some(builder().select(builder().or(test, inner), yes, other))
            }
            _ => None,
        }
    }

    /// `a < b ? a : b` of integers.
    fn select_as_extreme(&self, select: Value<'a>) -> Option<Value<'a>> {
        use IntPredicate::*;
        let [test, yes, no] = [0, 1, 2].map(|index| select.operand(index));
        let predicate = test.int_predicate().filter(|_| select.ty() == self.word)?;
        let predicate = match [test.operand(0), test.operand(1)] {
            sides if sides == [yes, no] => predicate,
            sides if sides == [no, yes] => predicate.swapped(),
            _ => return None,
        };
        let op = match predicate {
            Ult | Ule => Op::UMin,
            Ugt | Uge => Op::UMax,
            Slt | Sle => Op::IMin,
            Sgt | Sge => Op::IMax,
            Eq | Ne => return None,
        };
        Some(self.at(select).dx_math(op, &[yes, no]))
    }

    /// Moves an operation that ends every way into a join to after it.
    pub(super) fn phi(&self, phi: Value<'a>) -> Option<Value<'a>> {
        if !(2..=MOST_ENTRIES).contains(&phi.operand_count()) || self.is_in_header(phi) {
            return None;
        }
        let arms: SmallVec<[Value; 4]> = phi.operands().collect();
        let position = self.only_difference(&arms).filter(|_| phi.block().phis().nth(MOST_PHIS).is_none())?;
        let builder = self.at(phi);
        let merged = builder.phi(phi.block(), arms[0].operand(position).ty());
        phi.expect_phi().incoming().for_each(|(arm, source)| merged.add_incoming(arm.operand(position), source));
        builder.position_at_start(phi.block());
        Some(self.copy_with(arms[0], position, *merged))
    }

    /// For arms that do the same and die with their choice, the one operand in which they differ.
    fn only_difference(&self, arms: &[Value<'a>]) -> Option<u32> {
        use Opcode::*;
        let first = arms[0];
        let opcode = first.opcode()?;
        let is_alike = |&arm: &Value<'a>| {
            arm.is(opcode) && is_single(arm) && arm.is_same_operation(first) && arm.is_fast() == first.is_fast()
        };
        if !first.is_instruction() || !arms.iter().all(is_alike) || !is_arithmetic(first) {
            return None;
        }
        let differs = |&position: &u32| arms.iter().any(|arm| arm.operand(position) != first.operand(position));
        let mut differences = (0..first.operand_count()).filter(differs);
        let position = differences.next().filter(|_| differences.next().is_none())?;
        // A constant may be what an operation demands, or what makes a division cheap and safe.
        let needs_constants = matches!(opcode, Call | UDiv | SDiv | URem | SRem | FDiv);
        let operand = first.operand(position);
        let loses_constant = needs_constants && arms.iter().any(|arm| arm.operand(position).is_constant());
        ((operand.ty() == self.word || operand.ty().is_float()) && !loses_constant).then_some(position)
    }

    /// Builds an instruction again, with another operand.
    fn copy_with(&self, instruction: Value<'a>, position: u32, operand: Value<'a>) -> Value<'a> {
        let copy = self.builder.copy(instruction);
        copy.drop_poison_flags();
        copy.set_operand(position, operand);
        copy
    }

    /// Works out an operation on constants and a choice of constants, for each of those.
    pub(super) fn of_constant_choice(&self, instruction: Value<'a>) -> Option<Value<'a>> {
        let (position, choice) = only_variable(instruction)?;
        let is_of_constants = match choice.opcode()? {
            Opcode::Phi => {
                is_single(choice) && choice.operand_count() <= MOST_ENTRIES && choice.operands().all(is_number)
            }
            // A test of one select comes to its condition, so the select may have other users.
            _ if instruction.ty() == self.flag && self.is_constant_choice(choice, 1) => true,
            _ => is_single(choice) && self.is_constant_choice(choice, MOST_NESTED),
        };
        // With minimum precision, a device would compute with more bits than a constant keeps.
        if !is_of_constants || choice.ty().bits() == 16 || instruction.ty().bits() == 16 || !is_arithmetic(instruction)
        {
            return None;
        }
        let Some(old) = choice.as_phi() else { return self.result_for(instruction, position, choice) };
        let results = old.operands().map(|arm| self.result_for(instruction, position, arm));
        let results: SmallVec<[Value; 4]> = results.collect::<Option<_>>()?;
        let phi = self.at(instruction).phi(old.block(), instruction.ty());
        old.incoming().zip(results).for_each(|((_, source), result)| phi.add_incoming(result, source));
        Some(*phi)
    }

    /// The condition and the arms of a select, or of a bool as a number.
    fn arms(&self, choice: Value<'a>) -> Option<[Value<'a>; 3]> {
        match choice.opcode()? {
            Opcode::Select => Some([0, 1, 2].map(|index| choice.operand(index))),
            Opcode::ZExt if choice.operand(0).ty() == self.flag => {
                Some([choice.operand(0), choice.ty().const_int(1), choice.ty().zero()])
            }
            _ => None,
        }
    }

    /// Whether a value is a chain of up to `length` selects among constants, whose inner ones have no other user.
    fn is_constant_choice(&self, choice: Value<'a>, length: u32) -> bool {
        let goes_on = |arm: Value<'a>| length > 1 && is_single(arm) && self.is_constant_choice(arm, length - 1);
        self.arms(choice).is_some_and(|[_, yes, no]| match [is_number(yes), is_number(no)] {
            [true, true] => true,
            [true, false] => goes_on(no),
            [false, true] => goes_on(yes),
            [false, false] => false,
        })
    }

    /// What an instruction gives if one operand is this constant, or this choice of constants.
    fn result_for(&self, instruction: Value<'a>, position: u32, operand: Value<'a>) -> Option<Value<'a>> {
        if let Some([condition, yes, no]) = self.arms(operand) {
            let yes = self.result_for(instruction, position, yes)?;
            let no = self.result_for(instruction, position, no)?;
            return Some(self.at(instruction).select(condition, yes, no));
        }
        self.builder.take_place_of(instruction);
        let trial = self.copy_with(instruction, position, operand);
        let result = fold(&self.builder, trial);
        self.builder.take_place_of(instruction);
        trial.erase();
        result.filter(|&result| is_number(result))
    }
}

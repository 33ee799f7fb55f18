//! Rules for `i32` arithmetic. Sums and products of several terms are left to `reassociate-integers`.

use dxil::Op;

use super::{Combiner, constant, is_single, with_constant};
use crate::ffi::{Opcode, Value};
use crate::ir::vocabulary::{Callee, Marker};

/// A float holds every whole number up to this one.
const LARGEST_EXACT: u32 = 1 << f32::MANTISSA_DIGITS;

impl<'a> Combiner<'a> {
    pub(super) fn integer(&self, instruction: Value<'a>, opcode: Opcode) -> Option<Value<'a>> {
        use Opcode::*;
        match opcode {
            Call => return self.integer_call(instruction),
            BitCast => return self.cast_of_cast(instruction),
            _ if !opcode.is_binary() => return None,
            _ => {}
        }
        let left = instruction.operand(0);
        let right = instruction.operand(1);
        match constant(right) {
            Some(number) => self.by_constant(instruction, opcode, left, number),
            None if matches!(opcode, Add | Mul | And | Or | Xor) && constant(left).is_some() => {
                Some(self.at(instruction).binary(opcode, right, left))
            }
            None if opcode == Or
                && let Some(reversed) = self.reversal(instruction) =>
            {
                Some(reversed)
            }
            None if opcode == Sub && constant(left).is_some() => self.subtracted_choice(instruction, left, right),
            None => self.of_variables(instruction, opcode, left, right),
        }
    }

    fn by_constant(&self, instruction: Value<'a>, opcode: Opcode, x: Value<'a>, number: u32) -> Option<Value<'a>> {
        use Opcode::*;
        let build = |opcode, x, number| Some(self.at(instruction).binary(opcode, x, self.number(number)));
        let inner = |opcode| with_constant(x, opcode);
        let is_non_negative = || self.bounds(x).is_non_negative();
        match opcode {
            Sub => build(Add, x, number.wrapping_neg()),
            Mul if number.is_power_of_two() => build(Shl, x, number.ilog2()),
            UDiv if number.is_power_of_two() => build(LShr, x, number.ilog2()),
            URem if number.is_power_of_two() => build(And, x, number - 1),
            URem if self.bounds(x).most < number => Some(x),
            SDiv if number.cast_signed() > 0 && is_non_negative() => build(UDiv, x, number),
            SRem if number.cast_signed() > 0 && is_non_negative() => build(URem, x, number),
            AShr if is_non_negative() => build(LShr, x, number),
            Add if let Some((y, first)) = inner(Add) => build(Add, y, first.wrapping_add(number)),
            Mul if let Some((y, first)) = inner(Mul) => build(Mul, y, first.wrapping_mul(number)),
            Or if let Some((y, first)) = inner(Or) => build(Or, y, first | number),
            Xor if let Some((y, first)) = inner(Xor) => build(Xor, y, first ^ number),
            UDiv if let Some((y, first)) = self.quotient(x) => build(UDiv, y, first.checked_mul(number)?),
            LShr if let Some((y, first)) = inner(UDiv).filter(|_| is_single(x)) => {
                build(UDiv, y, first.checked_mul(1u32.checked_shl(number)?)?)
            }
            And | Shl | LShr if x.is(Or) => self.reversal(instruction).or_else(|| self.field(instruction)),
            And | Shl | LShr => self.field(instruction),
            _ => None,
        }
    }

    /// The dividend and the constant divisor of an unsigned quotient that dies with its user.
    fn quotient(&self, value: Value<'a>) -> Option<(Value<'a>, u32)> {
        let shift = || with_constant(value, Opcode::LShr).and_then(|(x, count)| Some((x, 1u32.checked_shl(count)?)));
        with_constant(value, Opcode::UDiv).or_else(shift).filter(|_| is_single(value))
    }

    fn of_variables(&self, instruction: Value<'a>, opcode: Opcode, a: Value<'a>, b: Value<'a>) -> Option<Value<'a>> {
        use Opcode::*;
        if !matches!(opcode, And | Or | Xor) || a.opcode() != b.opcode() || !is_single(a) || !is_single(b) {
            return None;
        }
        if a.is(ZExt) && [a, b].iter().all(|side| side.operand(0).ty() == self.flag) {
            let builder = self.at(instruction);
            return Some(builder.cast(ZExt, builder.binary(opcode, a.operand(0), b.operand(0)), self.word));
        }
        // Each of these distributes over the bitwise operations.
        let inner = a.opcode().filter(|inner| matches!(inner, And | Shl | LShr | AShr))?;
        let builder = self.at(instruction);
        if a.operand(1) == b.operand(1) {
            Some(builder.binary(inner, builder.binary(opcode, a.operand(0), b.operand(0)), a.operand(1)))
        } else if inner == And && a.operand(0) == b.operand(0) {
            Some(builder.and(a.operand(0), builder.binary(opcode, a.operand(1), b.operand(1))))
        } else {
            None
        }
    }

    /// `31 - (test ? -1 : 31 - x)`, as `31 - firstbithigh(…)` is lowered.
    fn subtracted_choice(&self, place: Value<'a>, minuend: Value<'a>, choice: Value<'a>) -> Option<Value<'a>> {
        let difference = (choice.is(Opcode::Select) && is_single(choice)).then(|| choice.operand(2))?;
        let cancels = difference.is(Opcode::Sub) && difference.operand(0) == minuend;
        (cancels && constant(choice.operand(1)).is_some()).then(|| {
            let builder = self.at(place);
            builder.select(choice.operand(0), builder.sub(minuend, choice.operand(1)), difference.operand(1))
        })
    }

    /// A `bitcast` of a `bitcast`.
    pub(super) fn cast_of_cast(&self, cast: Value<'a>) -> Option<Value<'a>> {
        let inner = Some(cast.operand(0)).filter(|inner| inner.is(Opcode::BitCast))?;
        Some(inner.operand(0)).filter(|source| source.ty() == cast.ty())
    }

    fn integer_call(&self, call: Value<'a>) -> Option<Value<'a>> {
        match Callee::of(call.callee()?)? {
            Callee::Operation(op @ (Op::UMin | Op::UMax | Op::IMin | Op::IMax)) => self.extreme(call, op),
            Callee::Marker(Marker::Guarded(Opcode::FPToUI | Opcode::FPToSI)) => {
                let float = call.operand(0);
                let is_conversion = float.is(Opcode::UIToFP) || float.is(Opcode::SIToFP);
                let whole = (is_conversion && float.ty().bits() >= 32).then(|| float.operand(0))?;
                (whole.ty() == self.word && self.bounds(whole).most <= LARGEST_EXACT).then_some(whole)
            }
            _ => None,
        }
    }

    /// A minimum or maximum with a constant.
    fn extreme(&self, call: Value<'a>, op: Op) -> Option<Value<'a>> {
        let side = (0..2).find(|&side| constant(call.operand(side)).is_some())?;
        let limit = call.operand(side);
        let x = call.operand(1 - side);
        let number = constant(limit)?;
        let bounds = self.bounds(x);
        match op {
            Op::UMin if bounds.most <= number => Some(x),
            Op::IMin if i64::from(bounds.most) <= number.cast_signed().into() => Some(x),
            Op::IMax if bounds.is_non_negative() && number.cast_signed() <= 0 => Some(x),
            _ if x.operation() == Some(op) && x.operands().take(2).any(|it| it == limit) => Some(x),
            _ => None,
        }
    }
}

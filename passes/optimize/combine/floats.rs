//! Rules for floats. None regroups or rounds differently, and none touches a `precise` value.

use dxil::Op;

use super::{Combiner, is_single};
use crate::ffi::{Opcode, Value};

/// How deep a sign moves into a product.
const DEPTH: u32 = 4;

/// `x`, for `-x`.
fn negated(value: Value<'_>) -> Option<Value<'_>> {
    value.is(Opcode::FNeg).then(|| value.operand(0))
}

/// `-value`, if that takes no instruction.
fn free_negative(value: Value<'_>) -> Option<Value<'_>> {
    negated(value).or_else(|| Some(value.ty().const_float(-value.as_float().filter(|it| !it.is_nan())?)))
}

/// The reciprocal of a power of two, if both are normal numbers.
fn exact_reciprocal(divisor: Value<'_>) -> Option<Value<'_>> {
    let number = divisor.as_float()?;
    let most_exponent = if divisor.ty().bits() == 16 { 14 } else { 126 };
    let (fraction, exponent) = libm::frexp(number.abs());
    (fraction == 0.5 && (exponent - 1).abs() <= most_exponent).then(|| divisor.ty().const_float(number.recip()))
}

/// The constant of a `min` or `max`, and its other operand.
fn limit_of(call: Value<'_>) -> Option<(f64, Value<'_>)> {
    (0..2).find_map(|side| Some((call.operand(side).as_float()?, call.operand(1 - side))))
}

impl<'a> Combiner<'a> {
    pub(super) fn float(&self, instruction: Value<'a>, opcode: Opcode) -> Option<Value<'a>> {
        use Opcode::*;
        match opcode {
            BitCast => self.cast_of_cast(instruction),
            SIToFP => {
                let x = Some(instruction.operand(0)).filter(|x| x.ty() == self.word)?;
                self.bounds(x).is_non_negative().then(|| self.at(instruction).cast(UIToFP, x, instruction.ty()))
            }
            _ if !instruction.is_fast() => None,
            FAdd | FSub => self.float_sum(instruction, opcode),
            FMul | FDiv => self.float_product(instruction, opcode),
            FNeg => self.negative(instruction, instruction.operand(0), DEPTH),
            Call => self.float_call(instruction, instruction.operation()?),
            _ => None,
        }
    }

    fn float_sum(&self, sum: Value<'a>, opcode: Opcode) -> Option<Value<'a>> {
        let a = sum.operand(0);
        let b = sum.operand(1);
        match (opcode, negated(a), negated(b)) {
            (Opcode::FAdd, _, Some(b)) => Some(self.at(sum).fsub(a, b)),
            (Opcode::FAdd, Some(a), _) => Some(self.at(sum).fsub(b, a)),
            (Opcode::FAdd, ..) => None,
            _ if a.as_float() == Some(0.0) => Some(self.at(sum).fneg(b)),
            // As a sum, `x - 1` is found equal to `x + -1`.
            _ => free_negative(b).map(|b| self.at(sum).fadd(a, b)),
        }
    }

    fn float_product(&self, product: Value<'a>, opcode: Opcode) -> Option<Value<'a>> {
        let a = product.operand(0);
        let b = product.operand(1);
        let build = |a, b| self.at(product).binary(opcode, a, b);
        if opcode == Opcode::FDiv
            && let Some(reciprocal) = exact_reciprocal(b)
        {
            return Some(self.at(product).fmul(a, reciprocal));
        }
        if opcode == Opcode::FMul && a.is_constant() && !b.is_constant() {
            return Some(build(b, a));
        }
        if b.as_float() == Some(-1.0) {
            return Some(self.at(product).fneg(a));
        }
        if a == b && a.operation() == Some(Op::FAbs) {
            return Some(build(a.operand(0), a.operand(0)));
        }
        negated(a).or(negated(b))?;
        if let Some((a, b)) = free_negative(a).zip(free_negative(b)) {
            return Some(build(a, b));
        }
        // The sign moves out, where a sum may take it in.
        let plain = match [a, b].map(|factor| negated(factor).filter(|_| is_single(factor))) {
            [Some(a), _] => build(a, b),
            [_, Some(b)] => build(a, b),
            _ => return None,
        };
        Some(self.builder.fneg(plain))
    }

    /// `-x`, as the instructions that make `x` with other operands.
    fn negative(&self, place: Value<'a>, x: Value<'a>, depth: u32) -> Option<Value<'a>> {
        let opcode = x.opcode().filter(|opcode| opcode.is_binary() && depth > 0 && is_single(x) && x.is_fast())?;
        let a = x.operand(0);
        let b = x.operand(1);
        let (opcode, a, b) = match opcode {
            Opcode::FSub => (Opcode::FSub, b, a),
            Opcode::FAdd => (Opcode::FSub, free_negative(b)?, a),
            Opcode::FRem => return None,
            _ if let Some(b) = free_negative(b) => (opcode, a, b),
            _ if let Some(a) = free_negative(a).or_else(|| self.negative(place, a, depth - 1)) => (opcode, a, b),
            _ => (opcode, a, self.negative(place, b, depth - 1)?),
        };
        Some(self.at(place).binary(opcode, a, b))
    }

    fn float_call(&self, call: Value<'a>, op: Op) -> Option<Value<'a>> {
        use Op::*;
        let x = call.expect_call().arguments().next()?;
        let is_whole = || {
            matches!(x.opcode(), Some(Opcode::UIToFP | Opcode::SIToFP))
                || matches!(x.operation(), Some(Round_ne | Round_ni | Round_pi | Round_z))
        };
        match op {
            FMin | FMax => self.float_extreme(call, op),
            Round_ne | Round_ni | Round_pi | Round_z if is_whole() => Some(x),
            FAbs if x.is(Opcode::UIToFP) => Some(x),
            // Both give 0 for a NaN.
            Saturate if x.operation() == Some(FMax) => {
                limit_of(x).filter(|&(limit, _)| limit <= 0.0).map(|(_, y)| self.at(call).dx_math(Saturate, &[y]))
            }
            _ => None,
        }
    }

    fn float_extreme(&self, call: Value<'a>, op: Op) -> Option<Value<'a>> {
        let is_max = op == Op::FMax;
        let Some((limit, x)) = limit_of(call) else {
            // `min(-a, -b)` is `-max(a, b)`.
            let [a, b] = [0, 1].map(|side| negated(call.operand(side)).filter(|_| is_single(call.operand(side))));
            let plain = [a?, b?];
            let builder = self.at(call);
            return Some(builder.fneg(builder.dx_math(if is_max { Op::FMin } else { Op::FMax }, &plain)));
        };
        // Whether the limit changes nothing that is already held to `earlier`.
        let is_idle = |earlier: f64| if is_max { limit <= earlier } else { limit >= earlier };
        match x.operation()? {
            Op::Saturate => is_idle(if is_max { 0.0 } else { 1.0 }).then_some(x),
            inner if inner == op => is_idle(limit_of(x)?.0).then_some(x),
            // Both give 0 for a NaN, which the other order of `min` and `max` does not.
            Op::FMax if limit == 1.0 => {
                limit_of(x).filter(|&(least, _)| least == 0.0).map(|(_, y)| self.at(call).dx_math(Op::Saturate, &[y]))
            }
            _ => None,
        }
    }

    pub(super) fn float_comparison(&self, test: Value<'a>) -> Option<Value<'a>> {
        let a = test.operand(0);
        let b = test.operand(1);
        negated(a).or(negated(b)).filter(|_| test.is_fast())?;
        let (a, b) = free_negative(a).zip(free_negative(b))?;
        Some(self.at(test).fcmp(test.float_predicate()?, b, a))
    }
}

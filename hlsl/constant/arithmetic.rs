//! Arithmetic on constants, as the GPU would do it.

use half::f16;

use crate::builtins::Math;
use crate::hir::{BinaryOp, Literal, UnaryOp};
use crate::types::{Scalar, ScalarClass};

pub(crate) fn is_true(value: Literal) -> bool {
    match value {
        Literal::Bool(value) => value,
        Literal::Int(value) => value != 0,
        Literal::Float(value) => value != 0.0,
    }
}

/// The bits of an integer or a `bool`.
pub(crate) fn integer(value: Literal) -> i64 {
    match value {
        Literal::Bool(value) => value.into(),
        Literal::Int(value) => value,
        Literal::Float(value) => value as i64,
    }
}

/// The number that an integer of type `scalar` stands for.
pub(crate) fn wide(value: Literal, scalar: Scalar) -> i128 {
    if scalar == Scalar::U64 { (integer(value) as u64).into() } else { integer(value).into() }
}

pub(crate) fn real(value: Literal, scalar: Scalar) -> f64 {
    match value {
        Literal::Float(value) => value,
        _ => wide(value, scalar) as f64,
    }
}

/// The least and the greatest value of an integer type.
pub(crate) fn range(scalar: Scalar) -> std::ops::RangeInclusive<i128> {
    let half = 1 << (scalar.bits() - 1);
    if scalar.is_signed() { -half..=half - 1 } else { 0..=2 * half - 1 }
}

fn wrap(value: i128, scalar: Scalar) -> Literal {
    let unused = 128 - scalar.bits();
    let high = value << unused;
    Literal::Int(if scalar.is_signed() { (high >> unused) as i64 } else { (high as u128 >> unused) as i64 })
}

fn round(value: f64, scalar: Scalar) -> Literal {
    Literal::Float(match scalar.bits() {
        16 => round_to_half(value),
        32 => (value as f32).into(),
        _ => value,
    })
}

/// `f16::from_f64` alone rounds twice on some processors, so it is given only what it can hold or what overflows.
fn round_to_half(value: f64) -> f64 {
    let exponent = libm::ilogb(value).clamp(f16::MIN_EXP - 1, f16::MAX_EXP - 1);
    let step = libm::ldexp(f16::EPSILON.to_f64(), exponent);
    f16::from_f64((value / step).round_ties_even() * step).to_f64()
}

/// Of two zeros this takes the first, as DXC does. `f64::min` leaves that to the host's processor.
fn min(x: f64, y: f64) -> f64 {
    if y < x || x.is_nan() { y } else { x }
}

fn max(x: f64, y: f64) -> f64 {
    if y > x || x.is_nan() { y } else { x }
}

/// The sign of a NaN that arithmetic makes depends on the host's processor.
fn with_plain_nan(result: f64) -> f64 {
    if result.is_nan() { f64::NAN } else { result }
}

pub(crate) fn cast(value: Literal, from: Scalar, to: Scalar) -> Literal {
    match (to.class(), value) {
        (ScalarClass::Bool, _) => Literal::Bool(is_true(value)),
        (ScalarClass::Float, _) => round(real(value, from), to),
        (_, Literal::Float(value)) => wrap((value as i128).clamp(*range(to).start(), *range(to).end()), to),
        _ => wrap(wide(value, from), to),
    }
}

/// The label of a `case` as the typed tree holds it.
pub(crate) fn label_bits(value: i64, scalar: Scalar) -> u64 {
    integer(cast(Literal::Int(value), Scalar::I64, scalar)) as u64 & (u64::MAX >> (64 - scalar.bits()))
}

pub(crate) fn unary(op: UnaryOp, value: Literal, scalar: Scalar) -> Literal {
    match (op, value) {
        (UnaryOp::Not, _) => Literal::Bool(!is_true(value)),
        (_, Literal::Float(value)) => Literal::Float(-value),
        (UnaryOp::Negate, _) => wrap(-wide(value, scalar), scalar),
        (UnaryOp::BitNot, _) => wrap(!wide(value, scalar), scalar),
    }
}

/// An operator on two values of type `scalar`. An integer division by zero has no value.
pub(crate) fn binary(op: BinaryOp, left: Literal, right: Literal, scalar: Scalar) -> Option<Literal> {
    if scalar.is_float() {
        let a = real(left, scalar);
        let b = real(right, scalar);
        let value = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Subtract => a - b,
            BinaryOp::Multiply => a * b,
            BinaryOp::Divide => a / b,
            BinaryOp::Remainder => a % b,
            _ => return compare(op, a, b),
        };
        return Some(round(with_plain_nan(value), scalar));
    }
    let a = wide(left, scalar);
    let b = wide(right, scalar);
    let distance = b as u32 & (scalar.bits() - 1);
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide => a.checked_div(b)?,
        BinaryOp::Remainder => a.checked_rem(b)?,
        BinaryOp::ShiftLeft => a << distance,
        BinaryOp::ShiftRight => a >> distance,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        _ => return compare(op, a, b),
    };
    Some(if scalar == Scalar::Bool { Literal::Bool(value != 0) } else { wrap(value, scalar) })
}

fn compare<T: PartialOrd>(op: BinaryOp, a: T, b: T) -> Option<Literal> {
    Some(Literal::Bool(match op {
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual => a != b,
        BinaryOp::Less => a < b,
        BinaryOp::LessEqual => a <= b,
        BinaryOp::Greater => a > b,
        BinaryOp::GreaterEqual => a >= b,
        _ => return None,
    }))
}

/// One component of an intrinsic that gives a `scalar`. Only `min`, `max` and `asuint` give any but a literal type.
pub(crate) fn math(function: Math, arguments: &[Literal], scalar: Scalar) -> Option<Literal> {
    use Literal::{Float, Int};
    Some(match (function, arguments) {
        (Math::Abs, &[Int(x)]) => Int(x.wrapping_abs()),
        (Math::Min, &[x @ Int(_), y]) => wrap(wide(x, scalar).min(wide(y, scalar)), scalar),
        (Math::Max, &[x @ Int(_), y]) => wrap(wide(x, scalar).max(wide(y, scalar)), scalar),
        (Math::BitCast, &[Int(x)]) => wrap(x.into(), scalar),
        (Math::BitCast, &[Float(x)]) if !x.is_nan() => Int((x as f32).to_bits().into()),
        (Math::Clamp, &[Int(x), Int(low), Int(high)]) => Int(x.max(low).min(high)),
        (Math::Min, &[Float(x), Float(y)]) => Float(min(x, y)),
        (Math::Max, &[Float(x), Float(y)]) => Float(max(x, y)),
        (Math::Pow, &[Float(x), Float(y)]) if x > 0.0 => Float(libm::pow(x, y)),
        (Math::Atan2, &[Float(y), Float(x)]) => Float(libm::atan2(y, x)),
        (Math::Clamp, &[Float(x), Float(low), Float(high)]) => Float(min(max(x, low), high)),
        (_, &[Float(x)]) => Float(with_plain_nan(match function {
            Math::Abs => x.abs(),
            Math::Acos => libm::acos(x),
            Math::Asin => libm::asin(x),
            Math::Atan => libm::atan(x),
            Math::Ceil => x.ceil(),
            Math::Cos => libm::cos(x),
            Math::Cosh => libm::cosh(x),
            Math::Exp => libm::exp(x),
            Math::Exp2 => libm::exp2(x),
            Math::Floor => x.floor(),
            Math::Frac => x - x.floor(),
            Math::Log => libm::log(x),
            Math::Log10 => libm::log10(x),
            Math::Log2 => libm::log2(x),
            Math::Rcp => x.recip(),
            Math::Rsqrt => x.sqrt().recip(),
            Math::Sin => libm::sin(x),
            Math::Sinh => libm::sinh(x),
            Math::Sqrt => x.sqrt(),
            Math::Tan => libm::tan(x),
            Math::Tanh => libm::tanh(x),
            Math::Trunc => x.trunc(),
            _ => return None,
        })),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_is_rounded_once() {
        let halfway = 1.0 + 1.0 / 2048.0;
        assert_eq!(round_to_half(halfway), 1.0);
        assert_eq!(round_to_half(halfway + 1e-12), 1.0 + 1.0 / 1024.0);
        assert_eq!(round_to_half(65519.9999), 65504.0);
        assert_eq!(round_to_half(65520.0), f64::INFINITY);
        assert_eq!(round_to_half(4e-8), 1.0 / 16_777_216.0);
        assert_eq!(round_to_half(-0.0).to_bits(), (-0.0f64).to_bits());
    }

    #[test]
    fn of_two_zeros_the_first_is_taken() {
        for choose in [min, max] {
            assert!(choose(0.0, -0.0).is_sign_positive());
            assert!(choose(-0.0, 0.0).is_sign_negative());
        }
    }
}

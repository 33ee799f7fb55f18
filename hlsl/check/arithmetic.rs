//! Arithmetic on constants, as the GPU would do it.

use crate::builtins::Math;
use crate::hir::{BinaryOp, Literal, UnaryOp};
use crate::types::{Scalar, ScalarClass};

pub(super) fn is_true(value: Literal) -> bool {
    match value {
        Literal::Bool(value) => value,
        Literal::Int(value) => value != 0,
        Literal::Float(value) => value != 0.0,
    }
}

/// The bits of an integer or a `bool`.
pub(super) fn integer(value: Literal) -> i64 {
    match value {
        Literal::Bool(value) => value.into(),
        Literal::Int(value) => value,
        Literal::Float(value) => value as i64,
    }
}

/// The number that an integer of type `scalar` stands for.
pub(super) fn wide(value: Literal, scalar: Scalar) -> i128 {
    if scalar == Scalar::U64 { (integer(value) as u64).into() } else { integer(value).into() }
}

pub(super) fn real(value: Literal, scalar: Scalar) -> f64 {
    match value {
        Literal::Float(value) => value,
        _ => wide(value, scalar) as f64,
    }
}

/// The least and the greatest value of an integer type.
pub(super) fn range(scalar: Scalar) -> std::ops::RangeInclusive<i128> {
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
        16 => half::f16::from_f64(value).to_f64(),
        32 => (value as f32).into(),
        _ => value,
    })
}

/// The sign of a NaN that arithmetic makes depends on the host's processor.
fn with_plain_nan(result: f64) -> f64 {
    if result.is_nan() { f64::NAN } else { result }
}

pub(super) fn cast(value: Literal, from: Scalar, to: Scalar) -> Literal {
    match (to.class(), value) {
        (ScalarClass::Bool, _) => Literal::Bool(is_true(value)),
        (ScalarClass::Float, _) => round(real(value, from), to),
        (_, Literal::Float(value)) => wrap((value as i128).clamp(*range(to).start(), *range(to).end()), to),
        _ => wrap(wide(value, from), to),
    }
}

pub(super) fn unary(op: UnaryOp, value: Literal, scalar: Scalar) -> Literal {
    match (op, value) {
        (UnaryOp::Not, _) => Literal::Bool(!is_true(value)),
        (_, Literal::Float(value)) => Literal::Float(-value),
        (UnaryOp::Negate, _) => wrap(-wide(value, scalar), scalar),
        (UnaryOp::BitNot, _) => wrap(!wide(value, scalar), scalar),
    }
}

/// An operator on two values of type `scalar`. An integer division by zero has no value.
pub(super) fn binary(op: BinaryOp, left: Literal, right: Literal, scalar: Scalar) -> Option<Literal> {
    if scalar.is_float() {
        let (a, b) = (real(left, scalar), real(right, scalar));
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
    let (a, b) = (wide(left, scalar), wide(right, scalar));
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
pub(super) fn math(function: Math, arguments: &[Literal], scalar: Scalar) -> Option<Literal> {
    use Literal::{Float, Int};
    Some(match (function, arguments) {
        (Math::Abs, &[Int(x)]) => Int(x.wrapping_abs()),
        (Math::Min, &[x @ Int(_), y]) => wrap(wide(x, scalar).min(wide(y, scalar)), scalar),
        (Math::Max, &[x @ Int(_), y]) => wrap(wide(x, scalar).max(wide(y, scalar)), scalar),
        (Math::BitCast, &[Int(x)]) => wrap(x.into(), scalar),
        (Math::BitCast, &[Float(x)]) if !x.is_nan() => Int((x as f32).to_bits().into()),
        (Math::Clamp, &[Int(x), Int(low), Int(high)]) => Int(x.max(low).min(high)),
        (Math::Min, &[Float(x), Float(y)]) => Float(x.min(y)),
        (Math::Max, &[Float(x), Float(y)]) => Float(x.max(y)),
        (Math::Pow, &[Float(x), Float(y)]) if x > 0.0 => Float(x.powf(y)),
        (Math::Atan2, &[Float(y), Float(x)]) => Float(y.atan2(x)),
        (Math::Clamp, &[Float(x), Float(low), Float(high)]) => Float(x.max(low).min(high)),
        (_, &[Float(x)]) => Float(with_plain_nan(match function {
            Math::Abs => x.abs(),
            Math::Acos => x.acos(),
            Math::Asin => x.asin(),
            Math::Atan => x.atan(),
            Math::Ceil => x.ceil(),
            Math::Cos => x.cos(),
            Math::Cosh => x.cosh(),
            Math::Exp => x.exp(),
            Math::Exp2 => x.exp2(),
            Math::Floor => x.floor(),
            Math::Frac => x - x.floor(),
            Math::Log => x.ln(),
            Math::Log10 => x.log10(),
            Math::Log2 => x.log2(),
            Math::Rcp => x.recip(),
            Math::Rsqrt => x.sqrt().recip(),
            Math::Sin => x.sin(),
            Math::Sinh => x.sinh(),
            Math::Sqrt => x.sqrt(),
            Math::Tan => x.tan(),
            Math::Tanh => x.tanh(),
            Math::Trunc => x.trunc(),
            _ => return None,
        })),
        _ => return None,
    })
}

//! The functions of scalars. Their values at NaN, at the infinities and outside their domains are DXC's.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, LOG10_2, PI};

use dxil::Op;
use hlsl::builtins::Math;
use hlsl::hir::BinaryOp;
use hlsl::types::Scalar;

use super::bits;
use super::numbers::Numbers;
use crate::ffi::Value;
use crate::lower::value::Parts;

/// The operation that is this function, if there is one.
fn operation(function: Math) -> Option<Op> {
    Some(match function {
        Math::Acos => Op::Acos,
        Math::Asin => Op::Asin,
        Math::Atan => Op::Atan,
        Math::Ceil => Op::Round_pi,
        Math::Cos => Op::Cos,
        Math::Cosh => Op::Hcos,
        Math::CountBits => Op::Countbits,
        Math::Exp2 => Op::Exp,
        Math::FirstBitLow => Op::FirstbitLo,
        Math::Floor => Op::Round_ni,
        Math::Fma => Op::Fma,
        Math::Frac => Op::Frc,
        Math::Log2 => Op::Log,
        Math::ReverseBits => Op::Bfrev,
        Math::Round => Op::Round_ne,
        Math::Rsqrt => Op::Rsqrt,
        Math::Saturate => Op::Saturate,
        Math::Sin => Op::Sin,
        Math::Sinh => Op::Hsin,
        Math::Sqrt => Op::Sqrt,
        Math::Tan => Op::Tan,
        Math::Tanh => Op::Htan,
        Math::Trunc => Op::Round_z,
        _ => return None,
    })
}

/// The true value of a function of constant scalars, where it differs from that of the expansion.
///
/// `follows_fxc` rounds what is halfway away from zero.
pub fn exact<'a>(n: Numbers<'a>, function: Math, operands: &[Parts<'a>], follows_fxc: bool) -> Option<Value<'a>> {
    let known = |index: usize| operands.get(index).filter(|parts| parts.len() == 1)?[0].as_float();
    let x = known(0)?;
    let value = match function {
        Math::Round if follows_fxc => x.round(),
        Math::Atan2 => libm::atan2(x, known(1)?),
        Math::Exp => libm::exp(x),
        Math::Log => libm::log(x),
        Math::Log10 => libm::log10(x),
        Math::Pow => libm::pow(x, known(1)?),
        _ => return None,
    };
    // The sign of a NaN that arithmetic makes depends on the host's processor. This is the one that DXC gives on x86.
    Some(n.constant(if value.is_nan() { -f64::NAN } else { value }))
}

pub fn apply<'a>(n: Numbers<'a>, function: Math, operands: &[Value<'a>]) -> Value<'a> {
    if let Some(op) = operation(function) {
        return n.op(op, operands);
    }
    let b = n.b;
    match (function, operands) {
        (Math::Abs, &[x]) if n.scalar.is_float() => n.op(Op::FAbs, &[x]),
        (Math::Abs, &[x]) if n.scalar.is_signed() => n.max(x, n.negate(x)),
        (Math::Abs, &[x]) => x,
        (Math::And, &[x, y]) => b.and(x, y),
        (Math::AsDouble, &[low, high]) => bits::join(b, Scalar::F64, low, high),
        (Math::Atan2, &[y, x]) => atan2(n, y, x),
        (Math::Clamp, &[x, low, high]) => n.clamp(x, low, high),
        (Math::Degrees, &[x]) => n.scale(x, 180.0 / PI),
        (Math::Exp, &[x]) => n.op(Op::Exp, &[n.scale(x, LOG2_E)]),
        (Math::F16ToF32, &[x]) => b.plain(Op::LegacyF16ToF32, &[x]),
        (Math::F32ToF16, &[x]) => b.plain(Op::LegacyF32ToF16, &[x]),
        (Math::FirstBitHigh, &[x]) => bits::highest(n, x),
        (Math::Fmod, &[x, y]) => fmod(n, x, y),
        (Math::Ldexp, &[x, exponent]) => n.mul(n.op(Op::Exp, &[exponent]), x),
        (Math::Lerp, &[x, y, weight]) => n.add(x, n.mul(weight, n.sub(y, x))),
        (Math::Log, &[x]) => n.scale(n.op(Op::Log, &[x]), LN_2),
        (Math::Log10, &[x]) => n.scale(n.op(Op::Log, &[x]), LOG10_2),
        (Math::Mad, &[x, y, addend]) => n.mad(x, y, addend),
        (Math::Max, &[x, y]) => n.max(x, y),
        (Math::Min, &[x, y]) => n.min(x, y),
        (Math::Or, &[x, y]) => b.or(x, y),
        (Math::Radians, &[x]) => n.scale(x, PI / 180.0),
        (Math::Rcp, &[x]) => n.div(n.constant(1.0), x),
        (Math::Scale, &[x, y]) => n.mul(x, y),
        (Math::Sign, &[x]) => sign(n, x),
        (Math::SmoothStep, &[low, high, x]) => smooth_step(n, low, high, x),
        (Math::Step, &[edge, x]) => b.select(n.less(x, edge), n.constant(0.0), n.constant(1.0)),
        _ => unreachable!("{function:?} of {} scalars", operands.len()),
    }
}

/// A function with two results.
pub fn pair<'a>(n: Numbers<'a>, function: Math, x: Value<'a>) -> (Value<'a>, Value<'a>) {
    match function {
        Math::SinCos => (n.op(Op::Sin, &[x]), n.op(Op::Cos, &[x])),
        Math::SplitDouble => bits::split(n.b, Scalar::F64, x).into(),
        Math::Frexp => bits::mantissa_and_exponent(n.b, x),
        _ => {
            let whole = n.op(Op::Round_z, &[x]);
            (n.sub(x, whole), whole)
        }
    }
}

fn atan2<'a>(n: Numbers<'a>, y: Value<'a>, x: Value<'a>) -> Value<'a> {
    let b = n.b;
    let angle = n.op(Op::Atan, &[n.div(y, x)]);
    let is_below = n.is_negative(y);
    let towards_y = |turn: f64| b.select(is_below, n.constant(-turn), n.constant(turn));
    let angle = b.select(n.is_negative(x), n.add(angle, towards_y(PI)), angle);
    let is_number = b.or(is_below, n.against_zero(BinaryOp::GreaterEqual, y));
    b.select(b.and(n.against_zero(BinaryOp::Equal, x), is_number), towards_y(FRAC_PI_2), angle)
}

fn fmod<'a>(n: Numbers<'a>, x: Value<'a>, y: Value<'a>) -> Value<'a> {
    let quotient = n.div(x, y);
    let fraction = n.op(Op::Frc, &[n.op(Op::FAbs, &[quotient])]);
    n.mul(n.b.select(n.against_zero(BinaryOp::GreaterEqual, quotient), fraction, n.negate(fraction)), y)
}

fn sign<'a>(n: Numbers<'a>, x: Value<'a>) -> Value<'a> {
    let b = n.b;
    let positive = b.convert(n.against_zero(BinaryOp::Greater, x), Scalar::Bool, Scalar::I32);
    if n.by_class(true, true, false) { b.select(n.is_negative(x), b.i32(u32::MAX), positive) } else { positive }
}

fn smooth_step<'a>(n: Numbers<'a>, low: Value<'a>, high: Value<'a>, x: Value<'a>) -> Value<'a> {
    let t = n.op(Op::Saturate, &[n.div(n.sub(x, low), n.sub(high, low))]);
    n.mul(t, n.mul(t, n.sub(n.constant(3.0), n.scale(t, 2.0))))
}

/// How `pow` treats whole exponents. It shows where the base is negative, whose logarithm is NaN.
#[derive(Clone, Copy)]
pub struct Power {
    /// Whether small ones are multiplied out, as FXC and HLSL 2016 do. A square always is.
    pub multiplies: bool,
}

impl Power {
    /// `x` to the power of `y`, in a vector of `width` components.
    pub fn of<'a>(self, n: Numbers<'a>, x: Value<'a>, y: Value<'a>, width: u32) -> Value<'a> {
        match self.whole(y, width) {
            Some(whole) => multiply_out(n, x, whole),
            None => n.op(Op::Exp, &[n.mul(n.op(Op::Log, &[x]), y)]),
        }
    }

    /// The exponent, if it is to be multiplied out in a vector of `width` components.
    fn whole(self, exponent: Value, width: u32) -> Option<i32> {
        let exponent = exponent.as_float()?;
        let whole = Some(exponent as i32).filter(|&whole| f64::from(whole) == exponent)?;
        let size = whole.unsigned_abs();
        let products = size.checked_ilog2().map_or(0, |squarings| squarings + size.count_ones() - 1);
        let budget = if whole < 0 { width + 1 } else { 2 * width + 1 };
        (whole == 2 || self.multiplies && products <= budget).then_some(whole)
    }
}

fn multiply_out<'a>(n: Numbers<'a>, x: Value<'a>, exponent: i32) -> Value<'a> {
    let mut size = exponent.unsigned_abs();
    let mut square = x;
    let mut product = None;
    while size != 0 {
        if size % 2 == 1 {
            product = Some(product.map_or(square, |product| n.mul(product, square)));
        }
        size /= 2;
        if size != 0 {
            square = n.mul(square, square);
        }
    }
    let product = product.unwrap_or_else(|| n.constant(1.0));
    if exponent < 0 { n.div(n.constant(1.0), product) } else { product }
}

/// The ambient, diffuse and specular coefficients.
pub fn lit<'a>(n: Numbers<'a>, power: Power, [to_light, to_half, shininess]: [Value<'a>; 3]) -> Parts<'a> {
    let b = n.b;
    let zero = n.constant(0.0);
    let one = n.constant(1.0);
    let is_unlit = n.is_negative(to_light);
    let highlight = power.of(n, to_half, shininess, 1);
    let specular = b.select(b.or(is_unlit, n.is_negative(to_half)), zero, highlight);
    Parts::from([one, b.select(is_unlit, zero, to_light), specular, one])
}

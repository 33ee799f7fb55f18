//! Evaluates DXIL operations and markers whose operands are constants.

use dxil::Op;
use smallvec::SmallVec;

use super::Marker;
use crate::ffi::{Builder, Opcode, Type, Value};

/// The constant that an operation gives, if it is known.
pub fn fold_operation<'a>(op: Op, overload: Type<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let first = *arguments.first()?;
    if first.ty().is_float() {
        let numbers: SmallVec<[f64; 8]> =
            arguments.iter().map(|argument| argument.as_float()).collect::<Option<_>>()?;
        fold_floats(op, first.ty(), &numbers)
    } else if arguments.iter().all(|argument| argument.as_int().is_some()) {
        fold_integers(op, overload, arguments)
    } else {
        fold_lanes(arguments, |lanes| fold_operation(op, overload.scalar(), lanes))
    }
}

/// Folds each component, if all arguments are constant vectors.
fn fold_lanes<'a>(arguments: &[Value<'a>], fold: impl Fn(&[Value<'a>]) -> Option<Value<'a>>) -> Option<Value<'a>> {
    if !arguments.iter().all(|argument| argument.is_constant() && argument.ty().is_vector()) {
        return None;
    }
    let lane = |index| fold(&arguments.iter().map(|it| it.member(index)).collect::<Option<SmallVec<[_; 3]>>>()?);
    let lanes: Vec<Value> = (0..arguments[0].ty().member_count() as u32).map(lane).collect::<Option<_>>()?;
    Some(arguments[0].ty().with_scalar(lanes[0].ty()).const_aggregate(&lanes))
}

fn fold_floats<'a>(op: Op, ty: Type<'a>, numbers: &[f64]) -> Option<Value<'a>> {
    let context = ty.context();
    let x = numbers[0];
    let exact = match op {
        Op::IsNaN => return Some(context.const_bool(x.is_nan())),
        Op::IsInf => return Some(context.const_bool(x.is_infinite())),
        Op::IsFinite => return Some(context.const_bool(x.is_finite())),
        Op::LegacyF32ToF16 => {
            // Hardware may round either way, so only what a half holds exactly is known.
            let half = context.f16().const_float(x);
            return (half.as_float()? == x).then(|| half.as_bits().map(|bits| context.i32().const_int(bits)))?;
        }
        Op::FAbs => x.abs(),
        Op::Saturate if x > 0.0 => x.min(1.0),
        Op::Saturate => 0.0,
        // Of two zeros these take the first, as DXC does. `f64::max` leaves that to the host's processor.
        Op::FMax if numbers[1] > x || x.is_nan() => numbers[1],
        Op::FMin if numbers[1] < x || x.is_nan() => numbers[1],
        Op::FMax | Op::FMin => x,
        Op::Round_ne => x.round_ties_even(),
        Op::Round_ni => x.floor(),
        Op::Round_pi => x.ceil(),
        Op::Round_z => x.trunc(),
        Op::Rsqrt if x == 0.0 => x.recip(),
        // As in DXC, other infinities and NaNs are left to the hardware, so that a zero factor still removes them.
        _ => {
            return approximate(op, ty, numbers)
                .filter(|result| result.is_finite())
                .map(|result| ty.const_float(result));
        }
    };
    Some(ty.const_float(exact))
}

fn approximate(op: Op, ty: Type, numbers: &[f64]) -> Option<f64> {
    let round = |number: f64| ty.const_float(number).as_float().unwrap_or(number);
    let x = numbers[0];
    Some(match op {
        Op::Cos => libm::cos(x),
        Op::Sin => libm::sin(x),
        Op::Tan => libm::tan(x),
        Op::Acos => libm::acos(x),
        Op::Asin => libm::asin(x),
        Op::Atan => libm::atan(x),
        Op::Hcos => libm::cosh(x),
        Op::Hsin => libm::sinh(x),
        Op::Htan => libm::tanh(x),
        Op::Exp => libm::exp2(x),
        Op::Log => libm::log2(x),
        Op::Sqrt => x.sqrt(),
        Op::Rsqrt => x.sqrt().recip(),
        Op::Frc => x - x.floor(),
        Op::FMad => round(x * numbers[1]) + numbers[2],
        Op::Fma => libm::fma(x, numbers[1], numbers[2]),
        Op::Dot2 | Op::Dot3 | Op::Dot4 => {
            let (left, right) = numbers.split_at(numbers.len() / 2);
            left.iter().zip(right).map(|(a, b)| round(a * b)).reduce(|sum, product| round(sum + product))?
        }
        Op::DerivCoarseX | Op::DerivCoarseY | Op::DerivFineX | Op::DerivFineY => x * 0.0,
        _ => return None,
    })
}

fn fold_integers<'a>(op: Op, overload: Type<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let ty = arguments[0].ty();
    let context = ty.context();
    let unsigned = |index: usize| arguments[index].as_int().unwrap_or_default();
    let signed = |index: usize| arguments[index].as_signed().unwrap_or_default();
    let x = unsigned(0);
    let unused_bits = 64 - ty.bits();
    let position = |found: bool, position: u32| Some(context.const_i32(if found { position } else { u32::MAX }));
    let result = match op {
        Op::Countbits => return Some(context.const_i32(x.count_ones())),
        Op::FirstbitLo => return position(x != 0, x.trailing_zeros()),
        Op::FirstbitHi => return position(x != 0, x.leading_zeros() - unused_bits),
        Op::FirstbitSHi => {
            let magnitude = if signed(0) < 0 { !signed(0) } else { signed(0) };
            return position(magnitude != 0, magnitude.leading_zeros() - unused_bits);
        }
        Op::LegacyF16ToF32 => return Some(context.f32().const_float(context.f16().const_bits(x).as_float()?)),
        Op::MakeDouble => return Some(overload.const_bits(x | unsigned(1) << 32)),
        Op::Bfrev => x.reverse_bits() >> unused_bits,
        Op::IMax => signed(0).max(signed(1)) as u64,
        Op::IMin => signed(0).min(signed(1)) as u64,
        Op::UMax => x.max(unsigned(1)),
        Op::UMin => x.min(unsigned(1)),
        Op::IMad | Op::UMad => x.wrapping_mul(unsigned(1)).wrapping_add(unsigned(2)),
        _ => return None,
    };
    Some(ty.const_int(result))
}

/// What a marker comes to once its operands show that it has nothing to guard.
pub fn fold_marker<'a>(
    builder: &Builder<'a>,
    marker: Marker,
    result: Type<'a>,
    arguments: &[Value<'a>],
) -> Option<Value<'a>> {
    match (marker, arguments) {
        (Marker::NonUniform | Marker::Precise | Marker::Opaque, &[value]) => value.is_constant().then_some(value),
        (Marker::Guarded(_), _) if result.is_vector() => {
            fold_lanes(arguments, |lanes| fold_marker(builder, marker, result.scalar(), lanes))
        }
        (Marker::Guarded(opcode), &[dividend, divisor]) => match (opcode, divisor.as_signed()?) {
            // Direct3D defines the unsigned results, and the validator refuses a constant zero divisor.
            (_, 0) => Some(result.all_ones()),
            (Opcode::SDiv, -1) => Some(builder.neg(dividend)),
            (Opcode::SRem, -1) => Some(result.zero()),
            _ => Some(builder.binary(opcode, dividend, divisor)),
        },
        (Marker::Guarded(opcode), &[value]) if value.ty().is_int() => {
            value.is_constant().then(|| builder.cast(opcode, value, result))
        }
        (Marker::Guarded(opcode), &[value]) => {
            let number = value.as_float()?;
            let unused_bits = 64 - result.bits();
            Some(match opcode {
                Opcode::FPToUI => result.const_int((number as u64).min(u64::MAX >> unused_bits)),
                Opcode::FPToSI => {
                    result.const_int((number as i64).clamp(i64::MIN >> unused_bits, i64::MAX >> unused_bits) as u64)
                }
                _ => result.const_float(number),
            })
        }
        _ => None,
    }
}

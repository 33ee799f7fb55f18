//! The float intrinsics as plain instructions. Those that look at bits cast to an integer of the same width.

use dxil::Op;

use super::Call;
use crate::ffi::{Builder, FloatPredicate, IntPredicate, Opcode, Value};

fn bits_of<'a>(builder: &Builder<'a>, value: Value<'a>) -> Value<'a> {
    builder.bitcast(value, value.ty().with_scalar(builder.context().int(value.ty().scalar().bits())))
}

fn sign_bit(value: Value) -> u64 {
    1 << (value.ty().scalar().bits() - 1).min(63)
}

/// The operand that `wins` against the other, or that is not NaN.
pub fn extreme_number<'a>(
    call @ Call { builder, .. }: Call<'a>,
    wins: FloatPredicate,
    [a, b]: [Value<'a>; 2],
) -> Value<'a> {
    call.operation(if wins == FloatPredicate::Ogt { Op::FMax } else { Op::FMin }, &[a, b]).unwrap_or_else(|| {
        builder.select(builder.fcmp(FloatPredicate::Uno, b, b), a, ordered_extreme(builder, wins, a, b))
    })
}

/// The operand that `wins` against the other, or that is NaN.
pub fn extreme(call @ Call { builder, .. }: Call<'_>, wins: FloatPredicate) -> Value<'_> {
    let [a, b] = call.arguments();
    builder.select(builder.fcmp(FloatPredicate::Uno, a, a), a, ordered_extreme(builder, wins, a, b))
}

/// `b` if either is NaN. Negative zero is the smaller zero.
fn ordered_extreme<'a>(builder: &Builder<'a>, wins: FloatPredicate, a: Value<'a>, b: Value<'a>) -> Value<'a> {
    let bits = bits_of(builder, a);
    let sign_wins = builder.icmp(
        if wins == FloatPredicate::Ogt { IntPredicate::Sge } else { IntPredicate::Slt },
        bits,
        bits.ty().zero(),
    );
    let wins_tie = builder.and(builder.fcmp(FloatPredicate::Oeq, a, b), sign_wins);
    builder.select(builder.or(builder.fcmp(wins, a, b), wins_tie), a, b)
}

pub fn copy_sign(call @ Call { builder, .. }: Call<'_>) -> Value<'_> {
    let [magnitude, sign] = call.arguments().map(|argument| bits_of(builder, argument));
    builder.bitcast(
        builder.merge(builder.mask(magnitude, !sign_bit(sign)), builder.mask(sign, sign_bit(sign))),
        call.value.ty(),
    )
}

/// Each class is a range of bit patterns.
pub fn is_class(call @ Call { builder, .. }: Call<'_>) -> Value<'_> {
    let [value, classes] = call.arguments();
    let bits = bits_of(builder, value);
    let sign = sign_bit(value);
    let normal: u64 = match value.ty().scalar().bits() {
        16 => 1 << 10,
        32 => 1 << 23,
        _ => 1 << 52,
    };
    let infinity = sign - normal;
    let quiet = infinity + normal / 2;
    // The bits of the class for each sign, and where its magnitudes start and end.
    let ranges = [
        (6, 5, 0, 1),
        (7, 4, 1, normal),
        (8, 3, normal, infinity),
        (9, 2, infinity, infinity + 1),
        (0, 0, infinity + 1, quiet),
        (1, 1, quiet, sign),
    ];
    let is_asked = |class: u32| classes.as_int().is_some_and(|classes| classes >> class & 1 == 1);
    ranges.into_iter().fold(call.value.ty().zero(), |found, (positive, negative, start, end)| {
        let (tested, start_with_sign) = match (is_asked(positive), is_asked(negative)) {
            (false, false) => return found,
            (true, true) => (builder.mask(bits, !sign), start),
            (true, false) => (bits, start),
            (false, true) => (bits, start + sign),
        };
        let distance = builder.sum(tested, bits.ty().const_int(start_with_sign.wrapping_neg()));
        builder.merge(found, builder.icmp(IntPredicate::Ult, distance, bits.ty().const_int(end - start)))
    })
}

pub fn multiply_add(call @ Call { builder, .. }: Call<'_>) -> Value<'_> {
    let [a, b, c] = call.arguments();
    call.operation(Op::FMad, &[a, b, c]).unwrap_or_else(|| builder.fadd(builder.fmul(a, b), c))
}

pub fn round_even(call: Call<'_>) -> Value<'_> {
    let [value] = call.arguments();
    call.operation(Op::Round_ne, &[value])
        .unwrap_or_else(|| call.builder.intrinsic("llvm.rint", &[value.ty()], &[value]))
}

pub fn saturated(call @ Call { builder, .. }: Call<'_>, is_signed: bool) -> Value<'_> {
    let ([value], ty) = (call.arguments(), call.value.ty());
    let limit = 2f64.powi((ty.scalar().bits() - u32::from(is_signed)) as i32);
    let (most, least) = match is_signed {
        true => (
            builder.shift_by(Opcode::LShr, ty.all_ones(), 1),
            builder.not(builder.shift_by(Opcode::LShr, ty.all_ones(), 1)),
        ),
        false => (ty.all_ones(), ty.zero()),
    };
    let is = |predicate, bound: f64| builder.fcmp(predicate, value, value.ty().const_float(bound));
    let converted = builder.cast(if is_signed { Opcode::FPToSI } else { Opcode::FPToUI }, value, ty);
    let above = builder.select(is(FloatPredicate::Ole, if is_signed { -limit } else { 0.0 }), least, converted);
    builder.select(is(FloatPredicate::Uno, 0.0), ty.zero(), builder.select(is(FloatPredicate::Oge, limit), most, above))
}

//! The integer intrinsics as plain instructions, in any width, on scalars and vectors alike.

use dxil::Op;

use super::Call;
use crate::ffi::{IntPredicate, Opcode, Value};

fn width(value: Value) -> u32 {
    value.ty().scalar().bits()
}

pub fn absolute(call: Call<'_>) -> Value<'_> {
    let [value] = call.arguments();
    extreme(call, IntPredicate::Sgt, [value, call.builder.neg(value)])
}

/// The operand that `wins` against the other.
pub fn extreme<'a>(call: Call<'a>, wins: IntPredicate, [a, b]: [Value<'a>; 2]) -> Value<'a> {
    let op = match wins {
        IntPredicate::Sgt => Op::IMax,
        IntPredicate::Slt => Op::IMin,
        IntPredicate::Ugt => Op::UMax,
        _ => Op::UMin,
    };
    call.operation(op, &[a, b]).unwrap_or_else(|| call.builder.select(call.builder.icmp(wins, a, b), a, b))
}

pub fn three_way(call @ Call { builder, .. }: Call<'_>, greater: IntPredicate) -> Value<'_> {
    let [a, b] = call.arguments();
    let exceeds = |a, b| builder.resize(builder.icmp(greater, a, b), call.value.ty(), false);
    builder.sub(exceeds(a, b), exceeds(b, a))
}

pub fn funnel(call @ Call { builder, .. }: Call<'_>, direction: Opcode) -> Value<'_> {
    let [high, low, amount] = call.arguments();
    let ty = high.ty();
    let bits = width(high);
    let (kept, other, against) =
        if direction == Opcode::Shl { (high, low, Opcode::LShr) } else { (low, high, Opcode::Shl) };
    let amount = match bits.is_power_of_two() {
        true => builder.mask(amount, (bits - 1).into()),
        false => builder.binary(Opcode::URem, amount, ty.const_int(bits.into())),
    };
    let incoming = match amount.as_int() {
        _ if amount.is_zero() => return kept,
        Some(amount) => builder.shift_by(against, other, bits - amount as u32),
        // Two steps, as one of the whole width would give poison.
        None => builder.binary(
            against,
            builder.shift_by(against, other, 1),
            builder.sub(ty.const_int((bits - 1).into()), amount),
        ),
    };
    builder.or(builder.binary(direction, kept, amount), incoming)
}

/// Reverses the order of the groups of `group` bits.
pub fn reverse(call @ Call { builder, .. }: Call<'_>, group: u32) -> Value<'_> {
    let [value] = call.arguments();
    let last = width(value) - group;
    (0..=last).step_by(group as usize).fold(value.ty().zero(), |result, from| {
        let lowest = builder.shift_by(Opcode::LShr, value, from);
        let alone = if from == 0 || from == last { lowest } else { builder.mask(lowest, (1 << group) - 1) };
        builder.merge(result, builder.shift_by(Opcode::Shl, alone, last - from))
    })
}

/// InstCombine finds reversals of any width in shifts and masks.
pub fn reverse_bits(call @ Call { builder, .. }: Call<'_>) -> Value<'_> {
    let ([value], word) = (call.arguments(), call.builder.context().i32());
    let in_a_word = || {
        let unused_bits = 32u32.checked_sub(width(value)).filter(|_| call.target.exports && value.ty().is_int())?;
        let reversed = call.operation(Op::Bfrev, &[builder.resize(value, word, false)])?;
        Some(builder.resize(builder.shift_by(Opcode::LShr, reversed, unused_bits), value.ty(), false))
    };
    call.operation(Op::Bfrev, &[value]).or_else(in_a_word).unwrap_or_else(|| reverse(call, 1))
}

pub fn count_ones<'a>(call @ Call { builder, .. }: Call<'a>, value: Value<'a>) -> Value<'a> {
    if let Some(count) = call.operation(Op::Countbits, &[value]) {
        return builder.resize(count, value.ty(), false);
    }
    let word = value.ty().with_scalar(builder.context().i32());
    let right = |value, bits| builder.shift_by(Opcode::LShr, value, bits);
    let count_word = |from| {
        let bits = builder.resize(right(value, from), word, false);
        let pairs = builder.sub(bits, builder.mask(right(bits, 1), 0x5555_5555));
        let nibbles = builder.add(builder.mask(pairs, 0x3333_3333), builder.mask(right(pairs, 2), 0x3333_3333));
        right(builder.times(builder.mask(builder.add(nibbles, right(nibbles, 4)), 0x0f0f_0f0f), 0x0101_0101), 24)
    };
    let total =
        (0..width(value)).step_by(32).map(count_word).fold(word.zero(), |total, count| builder.sum(total, count));
    builder.resize(total, value.ty(), false)
}

pub fn leading_zeros(call @ Call { builder, .. }: Call<'_>) -> Value<'_> {
    let [value] = call.arguments();
    first_bit(call, Op::FirstbitHi).unwrap_or_else(|| {
        let steps = (0..).map(|power| 1 << power).take_while(|&step| step < width(value));
        count_ones(
            call,
            builder.not(
                steps.fold(value, |smeared, step| builder.or(smeared, builder.shift_by(Opcode::LShr, smeared, step))),
            ),
        )
    })
}

pub fn trailing_zeros(call @ Call { builder, .. }: Call<'_>) -> Value<'_> {
    let [value] = call.arguments();
    first_bit(call, Op::FirstbitLo)
        .unwrap_or_else(|| count_ones(call, builder.and(builder.not(value), builder.add(value, value.ty().all_ones()))))
}

/// DXIL's searches give -1 for zero, where LLVM's give the width.
fn first_bit(call @ Call { builder, .. }: Call<'_>, op: Op) -> Option<Value<'_>> {
    let [value] = call.arguments();
    let position = call.operation(op, &[value])?;
    Some(builder.resize(
        extreme(call, IntPredicate::Ult, [position, position.ty().const_int(width(value).into())]),
        value.ty(),
        false,
    ))
}

/// The wrapped result, and whether it differs from the true one.
fn overflowing<'a>(call @ Call { builder, .. }: Call<'a>, opcode: Opcode, is_signed: bool) -> (Value<'a>, Value<'a>) {
    let [a, b] = call.arguments();
    let result = builder.binary(opcode, a, b);
    let is_negative = |value: Value<'a>| builder.icmp(IntPredicate::Slt, value, value.ty().zero());
    let overflows = match (opcode, is_signed) {
        (Opcode::Add, false) => builder.icmp(IntPredicate::Ult, result, a),
        (Opcode::Sub, false) => builder.icmp(IntPredicate::Ult, a, b),
        (Opcode::Add, true) => is_negative(builder.and(builder.xor(result, a), builder.xor(result, b))),
        (Opcode::Sub, true) => is_negative(builder.and(builder.xor(result, a), builder.xor(a, b))),
        (Opcode::Shl, _) => builder.icmp(
            IntPredicate::Ne,
            builder.binary(if is_signed { Opcode::AShr } else { Opcode::LShr }, result, b),
            a,
        ),
        _ => {
            // An odd width is split into words, so it brings in no 16- or 64-bit type.
            let wide = a.ty().with_scalar(builder.context().int(2 * width(a) + 1));
            let [a, b, wrapped] = [a, b, result].map(|value| builder.resize(value, wide, is_signed));
            builder.icmp(IntPredicate::Ne, builder.mul(a, b), wrapped)
        }
    };
    (result, overflows)
}

pub fn checked(call @ Call { builder, .. }: Call<'_>, opcode: Opcode, is_signed: bool) -> Value<'_> {
    let (result, overflows) = overflowing(call, opcode, is_signed);
    builder.insert_value(builder.insert_value(call.value.ty().undef(), result, 0), overflows, 1)
}

pub fn saturated(call @ Call { builder, .. }: Call<'_>, opcode: Opcode, is_signed: bool) -> Value<'_> {
    let [a, b] = call.arguments();
    let ones = a.ty().all_ones();
    if opcode == Opcode::Sub && !is_signed {
        return builder.sub(extreme(call, IntPredicate::Ugt, [a, b]), b);
    }
    let (result, overflows) = overflowing(call, opcode, is_signed);
    // A signed result overflows on the side of its first operand.
    let signed_limit = || {
        builder.xor(
            builder.shift_by(Opcode::AShr, a, width(a) - 1),
            if width(a) > 1 { builder.shift_by(Opcode::LShr, ones, 1) } else { a.ty().zero() },
        )
    };
    builder.select(overflows, if is_signed { signed_limit() } else { ones }, result)
}

//! The functions that work on the bits of numbers, and on numbers packed in words.

use dxil::Op;
use hlsl::builtins::Math;
use hlsl::hir::BinaryOp;
use hlsl::types::{Scalar, TypeId};

use super::call::one;
use super::numbers::Numbers;
use crate::ffi::Value;
use crate::lower::builder::Builder;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::value::Parts;

/// `asfloat` and its relatives.
pub fn cast<'a>(cx: &FunctionBuilder<'a>, values: &[Value<'a>], ty: TypeId) -> Parts<'a> {
    let to = cx.scalar_of(ty);
    cx.each(ty, &[values], |x| cx.b.bitcast(x[0], to))
}

/// A 64-bit scalar, from its words.
pub fn join<'a>(b: &Builder<'a>, scalar: Scalar, low: Value<'a>, high: Value<'a>) -> Value<'a> {
    if scalar.is_float() {
        return b.dx(Op::MakeDouble, b.ty(scalar), &[low, high]);
    }
    let [low, high] = [low, high].map(|word| b.convert(word, Scalar::U32, Scalar::U64));
    b.or(low, b.binary(BinaryOp::ShiftLeft, Scalar::U64, high, b.int(Scalar::U64, 32)))
}

/// The low and the high word of a 64-bit scalar.
pub fn split<'a>(b: &Builder<'a>, scalar: Scalar, value: Value<'a>) -> [Value<'a>; 2] {
    if let Some(bits) = value.as_bits() {
        return [b.i32(bits as u32), b.i32((bits >> 32) as u32)];
    }
    if scalar.is_float() {
        let words = b.llvm.dx_math(Op::SplitDouble, &[value]);
        return [0, 1].map(|word| b.extract(words, word));
    }
    let high = b.binary(BinaryOp::ShiftRight, Scalar::U64, value, b.int(Scalar::U64, 32));
    [value, high].map(|word| b.convert(word, Scalar::U64, Scalar::U32))
}

/// `firstbithigh`. DXIL counts from the top and HLSL from the bottom.
pub fn highest<'a>(n: Numbers<'a>, x: Value<'a>) -> Value<'a> {
    let b = n.b;
    let none = n.b.i32(u32::MAX);
    let from_top = n.op(if n.scalar.is_signed() { Op::FirstbitSHi } else { Op::FirstbitHi }, &[x]);
    let from_bottom = b.sub(Scalar::U32, b.i32(n.scalar.bits() - 1), from_top);
    b.select(b.binary(BinaryOp::Equal, Scalar::U32, from_top, none), none, from_bottom)
}

/// `isnan` and its relatives. `takes_halves` holds from shader model 6.9.
pub fn classify<'a>(n: Numbers<'a>, function: Math, x: Value<'a>, takes_halves: bool) -> Value<'a> {
    let op = match function {
        Math::IsNan => Op::IsNaN,
        Math::IsInf => Op::IsInf,
        Math::IsFinite => Op::IsFinite,
        _ => Op::IsNormal,
    };
    if n.scalar.bits() != 16 || takes_halves {
        n.op(op, &[x])
    } else {
        n.b.llvm.classify_half(op, x, n.scalar.is_min_precision())
    }
}

/// `frexp`. As in FXC and DXC, the mantissa has no sign.
pub fn mantissa_and_exponent<'a>(b: &Builder<'a>, x: Value<'a>) -> (Value<'a>, Value<'a>) {
    const MANTISSA_BITS: u32 = 23;
    const ONE_HALF: u32 = 0.5f32.to_bits();
    let bits = b.bitcast(x, Scalar::U32);
    let is_nonzero = b.convert(x, Scalar::F32, Scalar::Bool);
    let biased = b.and(b.binary(BinaryOp::ShiftRight, Scalar::U32, bits, b.i32(MANTISSA_BITS)), b.i32(0xff));
    let exponent = b.convert(b.sub(Scalar::I32, biased, b.i32(ONE_HALF >> MANTISSA_BITS)), Scalar::I32, Scalar::F32);
    let mantissa = b.bitcast(b.or(b.and(bits, b.i32((1 << MANTISSA_BITS) - 1)), b.i32(ONE_HALF)), Scalar::F32);
    [mantissa, exponent].map(|part| b.select(is_nonzero, part, part.ty().zero())).into()
}

/// `AddUint64`, on pairs of a low and a high word.
pub fn add_pairs<'a>(b: &Builder<'a>, left: &[Value<'a>], right: &[Value<'a>]) -> Parts<'a> {
    let sum = |(x, y): (&[Value<'a>], &[Value<'a>])| {
        let low = b.llvm.dx_math(Op::UAddc, &[x[0], y[0]]);
        let carry = b.convert(b.extract(low, 1), Scalar::Bool, Scalar::U32);
        [b.extract(low, 0), b.add(Scalar::U32, b.add(Scalar::U32, x[1], y[1]), carry)]
    };
    left.chunks(2).zip(right.chunks(2)).flat_map(sum).collect()
}

/// `D3DCOLORtoUBYTE4`, with FXC's factor.
pub fn color_to_bytes<'a>(n: Numbers<'a>, color: &[Value<'a>]) -> Parts<'a> {
    [2, 1, 0, 3].into_iter().map(|i| n.b.convert(n.scale(color[i], 255.001953), n.scalar, Scalar::I32)).collect()
}

/// `msad4`: compares `reference` with the four bytes at each of four offsets in `source`.
pub fn masked_differences<'a>(
    b: &Builder<'a>,
    reference: Value<'a>,
    source: &[Value<'a>],
    sums: &[Value<'a>],
) -> Parts<'a> {
    let window = |shift: u32| match shift {
        0 => source[0],
        _ => {
            let low = b.binary(BinaryOp::ShiftRight, Scalar::U32, source[0], b.i32(shift));
            b.llvm.dx_math(Op::Bfi, &[b.i32(shift), b.i32(32 - shift), source[1], low])
        }
    };
    (0..).zip(sums).map(|(byte, &sum)| b.llvm.dx_math(Op::Msad, &[reference, window(8 * byte), sum])).collect()
}

/// The operations on four bytes or two halves. `result` is the scalar that the function gives.
pub fn packed<'a>(n: Numbers<'a>, function: Math, inputs: &[Parts<'a>], result: Scalar) -> Parts<'a> {
    let b = n.b;
    let operands = inputs.concat();
    let pack = |mode| one(b.dx(Op::Pack4x8, b.ty(n.scalar), &[&[b.i8(mode)], &operands[..]].concat()));
    let accumulate = |op| {
        let (factors, sum) = operands.split_at(operands.len() - 1);
        one(b.llvm.dx_math(op, &[sum, factors].concat()))
    };
    match function {
        Math::Pack => pack(0),
        Math::PackClamped => pack(if result == Scalar::PackedU8 { 1 } else { 2 }),
        Math::Unpack => {
            b.members(b.dx(Op::Unpack4x8, b.ty(result), &[b.i8(result.is_signed().into()), operands[0]]), 4)
        }
        Math::Dot2Add => accumulate(Op::Dot2AddHalf),
        _ => accumulate(if result.is_signed() { Op::Dot4AddI8Packed } else { Op::Dot4AddU8Packed }),
    }
}

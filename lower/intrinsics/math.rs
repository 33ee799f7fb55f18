//! The mathematical functions: sorts them by shape, and spreads those of scalars over vectors and matrices.

use dxil::Op;
use hlsl::Version;
use hlsl::builtins::Math;
use hlsl::types::{Scalar, TypeId};
use smallvec::SmallVec;

use super::call::{Call, one};
use super::numbers::Numbers;
use super::{bits, elementary, geometry};
use crate::ffi::Value;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::value::Parts;
use crate::lower::vector::{each_alone, is_long};

pub fn lower<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>, function: Math) -> Result<Parts<'a>> {
    let b = cx.b;
    let inputs = call.inputs(cx)?;
    let input = |index: usize| &inputs[index][..];
    let shape = cx.shape_of(call.hir.arguments[0].ty);
    let n = Numbers { b, scalar: shape.scalar };
    let x = input(0);
    let ty = call.hir.arguments[0].ty;
    let operands: SmallVec<[&[Value]; 4]> = inputs.iter().map(|parts| &parts[..]).collect();
    let truths = || x.iter().map(|&value| b.convert(value, n.scalar, Scalar::Bool));
    let follows_fxc = cx.settings.language == Version::V2016;
    let power = elementary::Power { multiplies: follows_fxc };
    if let Some(value) =
        elementary::exact(n, function, &inputs, follows_fxc).filter(|_| is_written_as_constants(cx, call))
    {
        return Ok(one(value));
    }
    Ok(match function {
        Math::All | Math::Any if let Some(vector) = long_vector(cx, ty, x) => {
            let op = if function == Math::All { Op::VectorReduceAnd } else { Op::VectorReduceOr };
            one(b.llvm.dx_math(op, &[b.convert(vector, n.scalar, Scalar::Bool)]))
        }
        Math::Dot
            if n.scalar.is_float()
                && n.scalar.bits() < 64
                && let Some(vector) = long_vector(cx, ty, x) =>
        {
            one(b.llvm.dx_math(Op::FDot, &[vector, b.llvm.gather(input(1))]))
        }
        Math::All => one(truths().fold(b.bool(true), |all, truth| b.and(all, truth))),
        Math::Any if n.scalar.is_integer() => {
            one(b.convert(x[1..].iter().fold(x[0], |bits, &more| b.or(bits, more)), n.scalar, Scalar::Bool))
        }
        Math::Any => one(truths().fold(b.bool(false), |any, truth| b.or(any, truth))),
        Math::Select => cx.each(call.result, &operands, |x| b.select(x[0], x[1], x[2])),
        Math::Pow => cx.each(call.result, &operands, |y| power.of(n, y[0], y[1], x.len() as u32)),
        Math::Lit => elementary::lit(n, power, [x[0], input(1)[0], input(2)[0]]),
        Math::IsNan | Math::IsInf | Math::IsFinite | Math::IsNormal => {
            let takes_halves = cx.model.at_least(9);
            cx.each(ty, &operands, |x| bits::classify(n, function, x[0], takes_halves))
        }
        Math::SinCos | Math::SplitDouble | Math::Modf | Math::Frexp => {
            let (firsts, seconds): (Parts, Parts) = match cx.whole_operands(ty, &[x]) {
                Some(whole) if function != Math::SplitDouble => {
                    let (first, second) = elementary::pair(n, function, whole[0]);
                    (b.components(first, x.len()), b.components(second, x.len()))
                }
                _ => x.iter().map(|&x| elementary::pair(n, function, x)).unzip(),
            };
            if matches!(function, Math::Modf | Math::Frexp) {
                call.set_outputs(cx, seconds)?;
                return Ok(firsts);
            }
            call.set_outputs(cx, firsts.into_iter().chain(seconds))?;
            Parts::new()
        }

        Math::Dot => one(geometry::dot(n, x, input(1))),
        Math::Length => one(geometry::length(n, x)),
        Math::Distance => one(geometry::length(n, &each_alone(&operands, |x| n.sub(x[0], x[1])))),
        Math::Normalize => geometry::normalize(n, x),
        Math::Cross => geometry::cross(n, x, input(1)),
        Math::Reflect => geometry::reflect(n, x, input(1)),
        Math::Refract => geometry::refract(n, x, input(1), input(2)[0]),
        Math::FaceForward => geometry::face_forward(n, x, input(1), input(2)),
        Math::Dst => Parts::from([n.constant(1.0), n.mul(x[1], input(1)[1]), x[2], input(1)[3]]),
        Math::Determinant => one(geometry::determinant(n, x, shape.rows as usize)),
        Math::Transpose => geometry::transpose(x, shape),
        Math::MatrixProduct => geometry::product(n, x, input(1), shape.columns as usize),

        Math::AddUint64 => bits::add_pairs(b, x, input(1)),
        Math::BitCast => bits::cast(cx, x, call.result),
        Math::ColorToBytes => bits::color_to_bytes(n, x),
        Math::Msad4 => bits::masked_differences(b, x[0], input(1), input(2)),
        Math::Dot2Add | Math::Dot4AddPacked | Math::Pack | Math::PackClamped | Math::Unpack => {
            bits::packed(n, function, &inputs, cx.scalar_of(call.result))
        }
        Math::AsDouble | Math::F16ToF32 | Math::F32ToF16 => {
            each_alone(&operands, |x| elementary::apply(n, function, x))
        }
        _ => cx.each(call.result, &operands, |x| elementary::apply(n, function, x)),
    })
}

/// Whether the arguments are constant as they stand. DXC computes such a call exactly, so that `pow(-2, 3)` is -8.
/// Where they are found constant only by inlining, the result is the one that run time would give.
fn is_written_as_constants(cx: &mut FunctionBuilder, call: &Call) -> bool {
    let mut effects = call.hir.arguments.iter().map(|argument| cx.effects.of_expression(argument.value));
    effects.all(|effects| !effects.names_locals && effects.calls.is_empty())
}

/// A long vector that is not constant, as one value.
fn long_vector<'a>(cx: &FunctionBuilder<'a>, ty: TypeId, lanes: &[Value<'a>]) -> Option<Value<'a>> {
    (is_long(cx.types.get(ty)) && !lanes.iter().all(|lane| lane.is_constant())).then(|| cx.b.llvm.gather(lanes))
}

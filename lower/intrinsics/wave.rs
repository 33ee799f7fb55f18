//! Operations across the lanes of a wave or a quad.

use dxil::Op;
use hlsl::builtins::{Reduction, WaveOp};
use hlsl::types::Scalar;

use super::call::{Call, one};
use crate::ffi::Value;
use crate::lower::builder::Builder;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::value::Parts;

/// The words in a mask of lanes.
const MASK_WORDS: u32 = 4;

pub fn lower<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>, op: WaveOp) -> Result<Parts<'a>> {
    let b = cx.b;
    let inputs = call.inputs(cx)?;
    let whole = |op| b.plain(op, &inputs.concat());
    // The calls of an operation on the first argument or on each of its components, with the others and then `modes`.
    let calls = |op, modes: &[u8]| -> Parts {
        let rest: Parts = inputs[1..].iter().flatten().copied().chain(modes.iter().map(|&mode| b.i8(mode))).collect();
        let subjects = cx.as_vector(call.hir.arguments[0].ty, &inputs[0]).map_or_else(|| inputs[0].clone(), one);
        subjects.iter().map(|&x| b.llvm.dx_math(op, &[&[x], &rest[..]].concat())).collect()
    };
    let each =
        |op, modes: &[u8]| calls(op, modes).into_iter().flat_map(|result| b.components(result, 1)).collect::<Parts>();
    let sign = || u8::from(!call.scalar_of_argument(cx, 0).is_signed() && !inputs[0][0].ty().is_float());
    Ok(match op {
        WaveOp::IsFirstLane => one(whole(Op::WaveIsFirstLane)),
        WaveOp::LaneIndex => one(whole(Op::WaveGetLaneIndex)),
        WaveOp::LaneCount => one(whole(Op::WaveGetLaneCount)),
        WaveOp::AnyTrue => one(whole(Op::WaveAnyTrue)),
        WaveOp::AllTrue => one(whole(Op::WaveAllTrue)),
        WaveOp::AllEqual => each(Op::WaveActiveAllEqual, &[]),
        WaveOp::Ballot => b.members(whole(Op::WaveActiveBallot), MASK_WORDS),
        WaveOp::ReadLaneAt => each(Op::WaveReadLaneAt, &[]),
        WaveOp::ReadLaneFirst => each(Op::WaveReadLaneFirst, &[]),
        WaveOp::Match => intersection(b, &calls(Op::WaveMatch, &[])),
        WaveOp::Active(Reduction::CountBits) => one(whole(Op::WaveAllBitCount)),
        WaveOp::Prefix(Reduction::CountBits) => one(whole(Op::WavePrefixBitCount)),
        WaveOp::MultiPrefix(Reduction::CountBits) => one(whole(Op::WaveMultiPrefixBitCount)),
        WaveOp::Active(how @ (Reduction::And | Reduction::Or | Reduction::Xor)) => {
            each(Op::WaveActiveBit, &[code(Op::WaveActiveBit, how)])
        }
        WaveOp::Active(how) => each(Op::WaveActiveOp, &[code(Op::WaveActiveOp, how), sign()]),
        WaveOp::Prefix(how) => each(Op::WavePrefixOp, &[code(Op::WavePrefixOp, how), sign()]),
        WaveOp::MultiPrefix(how) => each(Op::WaveMultiPrefixOp, &[code(Op::WaveMultiPrefixOp, how), sign()]),
        WaveOp::QuadReadLaneAt => each(Op::QuadReadLaneAt, &[]),
        WaveOp::QuadAcrossX => each(Op::QuadOp, &[0]),
        WaveOp::QuadAcrossY => each(Op::QuadOp, &[1]),
        WaveOp::QuadAcrossDiagonal => each(Op::QuadOp, &[2]),
        WaveOp::QuadAny | WaveOp::QuadAll if cx.model.at_least(Op::QuadVote.minor_model()) => {
            each(Op::QuadVote, &[(op == WaveOp::QuadAll).into()])
        }
        WaveOp::QuadAny => one(vote_by_reading(b, inputs[0][0], Builder::or)),
        WaveOp::QuadAll => one(vote_by_reading(b, inputs[0][0], Builder::and)),
    })
}

/// Each operation numbers the reductions in its own way.
fn code(op: Op, how: Reduction) -> u8 {
    use Reduction::*;
    let order: &[Reduction] = match op {
        Op::WaveActiveBit => &[And, Or, Xor],
        Op::WaveMultiPrefixOp => &[Sum, And, Or, Xor, Product],
        _ => &[Sum, Product, Min, Max],
    };
    order.iter().position(|&known| known == how).expect("the tables offer only the operation's reductions") as u8
}

/// The lanes that are in every one of the masks.
fn intersection<'a>(b: &Builder<'a>, masks: &[Value<'a>]) -> Parts<'a> {
    let word = |word| masks.iter().fold(b.i32(u32::MAX), |all, &mask| b.and(all, b.extract(mask, word)));
    (0..MASK_WORDS).map(word).collect()
}

/// A vote of the quad, for shader models that have no operation for it.
fn vote_by_reading<'a>(
    b: &Builder<'a>,
    vote: Value<'a>,
    combine: fn(&Builder<'a>, Value<'a>, Value<'a>) -> Value<'a>,
) -> Value<'a> {
    let own = b.convert(vote, Scalar::Bool, Scalar::U32);
    let across = |direction| b.llvm.dx_math(Op::QuadOp, &[own, b.i8(direction)]);
    b.convert((0..3).fold(own, |votes, direction| combine(b, votes, across(direction))), Scalar::U32, Scalar::Bool)
}

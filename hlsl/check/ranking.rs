//! The order among overloads: DXC's scores for conversions, and the best of a partial order.

use std::cmp::Ordering;

use crate::builtins::common_scalar;
use crate::types::{Conversions, Scalar, Style, Type, TypeId};

/// How well a function takes a call's arguments. The least is best, and the fields count in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// Of all the conversions.
    pub cost: u64,
    /// Whether only one of the method and its object is `const`.
    pub differs_in_const: bool,
    pub is_template: bool,
}

/// What a conversion costs, cheapest first. Any number of cheaper ones is better than a dearer one.
#[derive(Clone, Copy)]
enum Cost {
    Splat,
    // A conversion is scored in two steps: the argument to the common type, and that to the parameter.
    PromotionToParameter,
    PromotionOfArgument,
    SignToParameter,
    SignOfArgument,
    CastToParameter,
    CastOfArgument,
    Truncation,
}

impl Cost {
    /// Seven bits for each kind, so that the sum over a call's arguments keeps the kinds apart.
    fn score(self) -> u64 {
        1 << (7 * self as u32)
    }
}

/// The cost of an implicit conversion, if there is one.
pub(super) fn conversion_cost(mut conversions: Conversions, from: TypeId, to: TypeId) -> Option<u64> {
    if !conversions.can_convert(from, to, Style::Implicit) {
        return None;
    }
    let types = conversions.types;
    let sizes = match types.contents(from).count().cmp(&types.contents(to).count()) {
        Ordering::Less => Cost::Splat.score(),
        Ordering::Equal => 0,
        Ordering::Greater => Cost::Truncation.score(),
    };
    let elements = match (types.operand_shape(from), types.shape(to)) {
        _ if types.is_same_type(from, to) => 0,
        (Some((source, _)), Some((target, _))) => {
            let leaves_enum = matches!(types.get(from), Type::Enum(_));
            score_elements(source, target) + if leaves_enum { Cost::PromotionOfArgument.score() } else { 0 }
        }
        _ => Cost::PromotionOfArgument.score(),
    };
    Some(sizes + elements)
}

fn score_elements(source: Scalar, target: Scalar) -> u64 {
    let common = common_scalar(target, source);
    let step = |narrow, wide, [promotion, sign, cast]: [Cost; 3]| match relation(narrow, wide) {
        Relation::Same => 0,
        Relation::Promotion => promotion.score(),
        Relation::Sign => sign.score(),
        Relation::Cast => cast.score(),
    };
    step(common, target, [Cost::PromotionToParameter, Cost::SignToParameter, Cost::CastToParameter])
        + step(source, common, [Cost::PromotionOfArgument, Cost::SignOfArgument, Cost::CastOfArgument])
}

enum Relation {
    Same,
    Promotion,
    Sign,
    Cast,
}

fn relation(from: Scalar, to: Scalar) -> Relation {
    use Scalar::*;
    const FLOATS: [Scalar; 6] = [Min10Float, Min16Float, F16, Half, F32, F64];
    let rank = |scalar| FLOATS.iter().position(|&known| known == scalar);
    let is_plain = |scalar| matches!(scalar, I16 | U16 | I32 | U32 | I64 | U64);
    match (from, to) {
        _ if from == to => Relation::Same,
        (LiteralInt, other) | (other, LiteralInt) if is_plain(other) => Relation::Same,
        (LiteralFloat, F16 | Half | F32 | F64) => Relation::Same,
        _ if rank(from).is_some() && rank(from) < rank(to) => Relation::Promotion,
        (Min12Int, Min16Int) | (Min12Int | Min16Int, I32 | I64) | (Min16Uint, U32 | U64) => Relation::Promotion,
        _ if is_plain(from) && is_plain(to) && from.bits() < to.bits() => Relation::Promotion,
        _ if is_plain(from) && is_plain(to) && from.bits() == to.bits() => Relation::Sign,
        _ => Relation::Cast,
    }
}

/// The one candidate that is more specialized than each of the others.
pub(super) fn most_specialized<T: Copy>(
    candidates: &[T],
    mut is_as_specialized: impl FnMut(T, T) -> bool,
) -> Option<T> {
    let mut beats = |a: usize, b: usize| {
        is_as_specialized(candidates[a], candidates[b]) && !is_as_specialized(candidates[b], candidates[a])
    };
    let best = (0..candidates.len()).reduce(|best, other| if beats(other, best) { other } else { best })?;
    (0..candidates.len()).all(|other| other == best || beats(best, other)).then(|| candidates[best])
}

//! `any` and `all`, which LLVM spells as a comparison of a vector of bools that is cast to one integer.

use dxil::Op;

use crate::ffi::{Builder, IntPredicate, Opcode, Value};
use crate::passes::Target;

/// Whether a bitcast packs or unpacks a vector of bools, which DXIL cannot do in any width.
pub fn is_cast(bitcast: Value) -> bool {
    [bitcast.ty(), bitcast.operand(0).ty()].iter().any(|ty| ty.is_vector() && ty.scalar().bits() == 1)
}

/// Replaces such comparisons of `instructions` by chains of `or` or `and`, or by DXIL's reductions.
pub fn reduce(instructions: &[Value], target: Target) {
    let casts = instructions.iter().filter(|it| it.is(Opcode::BitCast) && is_cast(**it));
    for comparison in
        casts.flat_map(|cast| cast.users()).filter(|user| user.operands().any(Value::is_constant)).collect::<Vec<_>>()
    {
        if let Some(reduced) = reduction(comparison, target) {
            comparison.replace_with(reduced);
        }
    }
}

fn reduction(comparison: Value<'_>, target: Target) -> Option<Value<'_>> {
    let predicate =
        comparison.int_predicate().filter(|predicate| matches!(predicate, IntPredicate::Eq | IntPredicate::Ne))?;
    let [left, right] = [0, 1].map(|index| comparison.operand(index));
    let (mask, constant) = if left.is_constant() { (right, left) } else { (left, right) };
    let bools = Some(mask).filter(|mask| mask.is(Opcode::BitCast) && mask.ty().is_int())?.operand(0);
    let is_any = constant.is_zero();
    if bools.ty().scalar().bits() != 1 || !(is_any || constant == constant.ty().all_ones()) {
        return None;
    }
    let builder = Builder::before(comparison);
    let (op, opcode) = if is_any { (Op::VectorReduceOr, Opcode::Or) } else { (Op::VectorReduceAnd, Opcode::And) };
    let reduced = if target.exports && target.vectors {
        builder.dx_math(op, &[bools])
    } else {
        builder.lanes(bools).into_iter().reduce(|so_far, lane| builder.binary(opcode, so_far, lane))?
    };
    Some(if is_any == (predicate == IntPredicate::Ne) { reduced } else { builder.not(reduced) })
}

//! `guard-differences`: keeps InstCombine from multiplying out `(x - a) * b`, where `a` and `b` are constants.
//!
//! Near `a` the difference is exact, whereas `x * b - a * b` is mostly rounding error. Shaders rely on that, as in
//! linearizing a depth that is close to one, and DXC leaves such code alone. If `x` is itself a multiple, as in
//! `(n * 2 - 1) * 0.5`, it has been rounded already, and both compilers multiply out.

use crate::ffi::{Change, Function, Opcode, Value};
use crate::passes::{Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let scaled = |value| beside_constant(value, [Opcode::FMul, Opcode::FDiv]);
    let mut changed = false;
    for difference in function.instructions().filter_map(scaled).filter(|it| it.is_fast()) {
        if beside_constant(difference, [Opcode::FAdd, Opcode::FSub]).is_some_and(|x| scaled(x).is_none()) {
            difference.forbid_reassociation();
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

/// The other operand, if `value` is one of these operations with a constant.
fn beside_constant(value: Value, opcodes: [Opcode; 2]) -> Option<Value> {
    value.opcode().filter(|opcode| opcodes.contains(opcode))?;
    let (left, right) = (value.operand(0), value.operand(1));
    if right.is_constant() { Some(left) } else { left.is_constant().then_some(right) }
}

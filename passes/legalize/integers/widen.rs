//! `widen-narrowed`: with minimum precision, takes back to 32 bits the code that LLVM has narrowed to `i16`.
//!
//! LLVM counts on an `i16` to wrap, but a device may hold it in 32 bits. Needs `guard-precision` before InstCombine, and
//! `legalize-integers` after it. Guarantees that each `i16` is connected to a minimum-precision value of the source.

use rustc_hash::FxHashSet;

use super::rewrite;
use crate::ffi::{Change, Function, Opcode, Value};
use crate::passes::{Result, Scope, Target};

pub fn run(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    let touches_i16 = |instruction: &Value| is_i16(*instruction) || instruction.operands().any(is_i16);
    let mut narrowed: FxHashSet<Value> = function.instructions().filter(touches_i16).collect();
    // The source's own 16-bit code is all that hangs together with one of its boundaries.
    let mut pending: Vec<Value> = narrowed.iter().copied().filter(|&it| is_boundary(it)).collect();
    while let Some(own) = pending.pop() {
        if narrowed.remove(&own) {
            pending.extend(own.operands().filter(|&operand| is_i16(operand)));
            pending.extend(own.users().filter(|_| is_i16(own)));
        }
    }
    if narrowed.is_empty() {
        return Ok(Change::None);
    }
    rewrite::run(function, Target { has_i16: false, ..target }, |instruction| narrowed.contains(&instruction))?;
    Ok(Change::Flow)
}

fn is_i16(value: Value) -> bool {
    value.ty().scalar() == value.context().i16()
}

/// Whether an `i16` enters or leaves here in a way that only the source can have asked for.
fn is_boundary(instruction: Value) -> bool {
    use Opcode::*;
    let takes_parameter = || instruction.operands().any(|it| is_i16(it) && !it.is_instruction() && !it.is_constant());
    matches!(instruction.opcode(), Some(Call | Load | Store | Ret | ExtractValue)) || takes_parameter()
}

//! `guard-fields`: keeps each access inside the field, row or vector that the source named.
//!
//! To InstCombine an address is a sum of bytes, so it would move the constant of `payload.list[i + 5]` into the offset
//! of the field, and merge the loads of two fields into one with a choice of offsets. In DXIL no index reaches from one
//! field into another. Guarantees that InstCombine sees neither the indices nor the loads of memory with such parts.

use crate::ffi::{Builder, Change, Function, Opcode, Value};
use crate::ir::storage::has_parts;
use crate::ir::vocabulary::Marker;
use crate::passes::{Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let builder = Builder::new(function.context());
    let layout = function.layout();
    let mut changed = false;
    let is_due = |it: &Value| {
        matches!(it.opcode(), Some(Opcode::Gep | Opcode::Load)) && has_parts(it.operand(0).address(layout).base)
    };
    for access in function.instructions().filter(is_due).collect::<Vec<_>>() {
        builder.take_place_of(access);
        if access.is(Opcode::Load) {
            changed |= super::undefined::freeze(&builder, access);
        }
        for (position, index) in (0..).zip(access.operands()).skip(1).filter(|(_, index)| !index.is_constant()) {
            access.set_operand(position, builder.mark(Marker::Opaque, index.ty(), &[index]));
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

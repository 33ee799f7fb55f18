//! `guard-precision`: keeps InstCombine from moving arithmetic between 32 bits and minimum precision.
//!
//! A device may hold a `min16uint` in 32 bits, so there an `i16` does not wrap and a `trunc` masks nothing. Guarantees
//! that each conversion between `i16` and a wider integer is a marker. Those of halves always are. What LLVM narrows
//! after this is apart from the source's own 16-bit code, and `widen-narrowed` undoes it.

use crate::ffi::{Builder, Change, Function, Opcode};
use crate::ir::vocabulary::Marker;
use crate::passes::{Result, Scope};

pub fn run(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    // Then `legalize-integers` leaves no `i16` at all.
    if !target.has_i16 {
        return Ok(Change::None);
    }
    let builder = Builder::new(function.context());
    let mut changed = false;
    for cast in function.instructions() {
        let Some(opcode @ (Opcode::Trunc | Opcode::ZExt | Opcode::SExt)) = cast.opcode() else { continue };
        let source = cast.operand(0);
        if source.ty().scalar().bits().min(cast.ty().scalar().bits()) == 16 {
            builder.take_place_of(cast);
            cast.replace_with(builder.mark(Marker::Guarded(opcode), cast.ty(), &[source]));
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

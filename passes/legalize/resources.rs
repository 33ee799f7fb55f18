//! `legalize-resources`: each handle names one range of resources.
//!
//! In LLVM a resource is two integers, so phis, selects and arrays of resources are those of plain numbers. Needs all
//! folding done. Guarantees that each handle's range is a constant, or rejects the shader as DXC does.

use rustc_hash::FxHashSet;

use crate::ffi::{Change, Function, Opcode, Value};
use crate::passes::vocabulary::Marker;
use crate::passes::{Failure, Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let mut changed = false;
    for handle in function.markers(Marker::Handle) {
        let range = handle.operand(0);
        if range.as_int().is_some() || !handle.is_used() {
            continue;
        }
        let Some(only) = only_range(range) else {
            return Err(Failure::rejected(handle, "local resource not guaranteed to map to unique global resource"));
        };
        handle.set_operand(0, only);
        range.erase_if_dead();
        changed = true;
    }
    Ok(Change::Instructions.when(changed))
}

/// The one range that a value can be, leaving aside the paths on which it was never set.
fn only_range(range: Value) -> Option<Value> {
    let (mut pending, mut seen, mut found) = (vec![range], FxHashSet::default(), None);
    while let Some(value) = pending.pop() {
        match value.opcode() {
            _ if !seen.insert(value) || value.is_undef() => {}
            Some(Opcode::Phi | Opcode::Freeze) => pending.extend(value.operands()),
            Some(Opcode::Select) => pending.extend(value.operands().skip(1)),
            _ if value.as_int().is_some() && found.is_none() => found = Some(value),
            _ => return None,
        }
    }
    found
}

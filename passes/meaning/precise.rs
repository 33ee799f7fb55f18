//! `propagate-precise`: takes fast math from everything that a `precise` value is computed from.
//!
//! That includes what was stored in an array that it reads, and the conditions that choose among its sources.
//! Must run before anything folds. Leaves no `Precise` marker.

use rustc_hash::FxHashSet;

use crate::ffi::{Change, Function, Opcode, Value};
use crate::ir::dependence::add_conditions;
use crate::ir::storage::accesses;
use crate::ir::vocabulary::Marker;
use crate::passes::{Result, Scope};

pub fn run(function: Function, Scope { analyses, .. }: Scope) -> Result<Change> {
    let markers = function.markers(Marker::Precise);
    let mut pending: Vec<Value> = markers.iter().map(|&marker| *marker).collect();
    let mut seen = FxHashSet::default();
    let mut deciding = FxHashSet::default();
    // A variable that is set in a branch is marked there, and its value after the join depends on the condition.
    let mut merging = pending.clone();
    let mut merged = FxHashSet::default();
    while let Some(value) = merging.pop() {
        for phi in value.users().filter(|&user| user.is(Opcode::Phi) && merged.insert(user)) {
            add_conditions(phi.block(), analyses, &mut deciding, &mut pending);
            merging.push(phi);
        }
    }
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        if value.allocated_type().is_some() {
            pending.extend(
                accesses(value).filter(|access| access.block().function() == function && access.may_write_memory()),
            );
        } else if value.opcode().is_some() {
            value.set_fast(false);
            pending.extend(value.operands());
            if value.is(Opcode::Phi) {
                add_conditions(value.block(), analyses, &mut deciding, &mut pending);
            }
        }
    }
    markers.iter().for_each(|marker| marker.replace_with(marker.operand(0)));
    Ok(Change::Instructions.when(!markers.is_empty()))
}

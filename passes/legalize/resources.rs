//! `legalize-resources`: each handle names one range of resources.
//!
//! In LLVM a resource is two integers, so phis, selects and arrays of resources are those of plain numbers. Needs all
//! folding done. Guarantees that each handle's range is a constant, or rejects the shader as DXC does.

use crate::ffi::{Analyses, Change, Function, LocationId, Opcode, Value};
use crate::ir::dependence::{Alternatives, alternatives};
use crate::ir::vocabulary::Marker;
use crate::passes::{Failure, Result, Scope};

/// The range of a resource variable that is certain to be used although it was not set.
pub(super) const NO_RANGE: u32 = u32::MAX;

pub(super) const AMBIGUOUS: &str = "local resource not guaranteed to map to unique global resource";

/// `guard-resources`. LLVM reads a choice between a range and `undef` as that range, which suits a variable that is
/// set and used under the same condition. Where the use follows the choice without any, this keeps the fault in sight.
pub fn guard(function: Function, _: Scope) -> Result<Change> {
    let mut changed = false;
    for handle in function.markers(Marker::Handle) {
        let range = handle.operand(0);
        if range.is(Opcode::Phi) && range.block() == handle.block() {
            for (index, _) in (0..).zip(range.operands()).filter(|(_, source)| source.is_undef()) {
                range.set_operand(index, function.context().const_i32(NO_RANGE));
                changed = true;
            }
        }
    }
    Ok(Change::Instructions.when(changed))
}

pub fn run(function: Function, Scope { analyses, .. }: Scope) -> Result<Change> {
    let mut changed = false;
    let mut failure = None;
    for handle in function.markers(Marker::Handle).into_iter().filter(|handle| handle.is_used()) {
        let range = handle.operand(0);
        let Alternatives { choices, sources } = alternatives(range);
        match sources[..] {
            [only] if only.as_int().is_some_and(|only| only != u64::from(NO_RANGE)) => {
                handle.set_operand(0, only);
                changed |= only != range;
            }
            _ => {
                let failure = failure.get_or_insert_with(|| Failure::rejected(*handle, AMBIGUOUS));
                // InstCombine computes a choice between two numbers from its condition.
                let computed = sources.iter().copied().filter(|source| source.is_instruction());
                let places = choices.into_iter().chain(computed).filter_map(|choice| place_of(choice, analyses));
                failure.labels.extend(places.map(|place| (place, "which resource is used depends on this")));
            }
        }
    }
    if changed {
        function.erase_dead_instructions();
    }
    failure.map_or(Ok(Change::Instructions.when(changed)), Err)
}

fn place_of(choice: Value, analyses: Analyses) -> Option<LocationId> {
    if choice.is(Opcode::Phi) {
        analyses.immediate_dominator(choice.block())?.terminator()?.location()
    } else {
        choice.location()
    }
}

//! `propagate-non-uniform`: flags each handle whose index is computed from a `NonUniformResourceIndex`.
//!
//! Leaves no `NonUniform` marker.

use dxil::op::{Effect, Op};

use crate::ffi::{Change, Function, Value};
use crate::ir::dependence::dependents;
use crate::ir::vocabulary::Marker;
use crate::passes::{Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let markers = function.markers(Marker::NonUniform);
    let computes = |op: Op| op.effect() == Effect::Pure;
    let passes_it_on = |value: Value| value.marker() != Some(Marker::Handle) && value.operation().is_none_or(computes);
    for dependent in dependents(&markers, passes_it_on) {
        if dependent.marker() == Some(Marker::Handle) {
            dependent.set_operand(2, function.context().const_bool(true));
        }
    }
    markers.iter().for_each(|marker| marker.replace_with(marker.operand(0)));
    Ok(Change::Instructions.when(!markers.is_empty()))
}

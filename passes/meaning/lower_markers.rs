//! `lower-markers`: turns the markers that hid something from LLVM into what they stand for.
//!
//! None of LLVM's passes may follow. Leaves no marker but those of resources.

use crate::ffi::{Builder, Change, Function, IntPredicate, Linkage, Value};
use crate::ir::vocabulary::{BREAK_TABLE, Callee, Marker, fold_marker};
use crate::passes::{Failure, Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let calls = function.calls_of(|callee| matches!(callee, Callee::Marker(marker) if !marker.is_exported()));
    let builder = Builder::new(function.context());
    let mut always = None;
    for &call in &calls {
        builder.take_place_of(*call);
        let marker = call.marker().expect("only markers were collected");
        let arguments = Vec::from_iter(call.arguments());
        let lowered = fold_marker(&builder, marker, call.ty(), &arguments).or_else(|| match (marker, &arguments[..]) {
            (Marker::Guarded(opcode), &[left, right]) => Some(builder.binary(opcode, left, right)),
            (Marker::Guarded(opcode), &[value]) => Some(builder.cast(opcode, value, call.ty())),
            (Marker::Opaque, &[value]) => Some(value),
            (Marker::Break, _) => Some(*always.get_or_insert_with(|| hidden_truth(&builder))),
            _ => None,
        });
        match lowered {
            Some(value) => call.replace_with(value),
            None => return Err(Failure::illegal(*call, "an earlier pass was to remove this marker")),
        }
    }
    Ok(Change::Instructions.when(!calls.is_empty()))
}

fn hidden_truth<'a>(builder: &Builder<'a>) -> Value<'a> {
    let module = builder.module();
    let word = builder.context().i32();
    let table = module.global(BREAK_TABLE).unwrap_or_else(|| {
        let table = module.add_global(BREAK_TABLE, word.array(1), 0, Linkage::Internal, Some(word.array(1).zero()));
        table.set_read_only(true);
        table
    });
    builder.position_at_start(builder.function().entry());
    builder.icmp(IntPredicate::Eq, builder.load(word, table), word.zero())
}

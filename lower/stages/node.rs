//! The methods of node inputs, outputs and records. The value of each such object is its handle.

use dxil::Op;
use dxil::op::Slot;
use hlsl::builtins::{ObjectKind, StageOp};
use hlsl::interface::{is_node_output, node_flags};
use hlsl::layout::Packing;
use hlsl::types::{Coherence, Object};

use crate::ffi::{Type, Value};
use crate::lower::context::Form;
use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::intrinsics::call::Call;
use crate::lower::place::{Place, Rvalue};
use crate::lower::record::Record;
use crate::lower::value::Parts;

pub fn handle_type<'a>(cx: &FunctionBuilder<'a>, object: Object) -> Type<'a> {
    let slot = if is_node_output(object.kind) { Slot::NodeHandle } else { Slot::NodeRecordHandle };
    cx.b.context.slot_type(slot, cx.b.context.void())
}

/// The parts of a stream, patch or node object that nothing has set.
pub fn unset_object<'a>(cx: &mut FunctionBuilder<'a>, object: Object) -> Parts<'a> {
    Parts::from_slice(&[match object.kind {
        ObjectKind::Node(_) => handle_type(cx, object).undef(),
        _ => cx.b.i32(0),
    }])
}

/// Tells the driver what a new handle stands for.
pub fn annotate<'a>(cx: &FunctionBuilder<'a>, handle: Value<'a>, object: Object) -> Value<'a> {
    let b = cx.b;
    let void = b.context.void();
    let op = if is_node_output(object.kind) { Op::AnnotateNodeHandle } else { Op::AnnotateNodeRecordHandle };
    let record_size = object.element.map_or(0, |record| cx.layouts.size(cx.types, record, Packing::Natural));
    let facts = [node_flags(cx.types, object).bits(), record_size].map(|fact| b.i32(fact));
    b.dx(op, void, &[handle, b.context.slot_type(op.operands()[1], void).const_aggregate(&facts)])
}

fn load_handle<'a>(cx: &mut FunctionBuilder<'a>, object: &Place<'a>) -> Result<Value<'a>> {
    let handle = cx.load(object)?[0];
    if handle.is_undef() { Err(Error::unplaced("this does not come from a parameter of a node")) } else { Ok(handle) }
}

pub fn intrinsic<'a>(cx: &mut FunctionBuilder<'a>, op: StageOp, call: &Call<'_, 'a>) -> Result<Place<'a>> {
    let b = cx.b;
    let void = b.context.void();
    let result = |value: Value<'a>| {
        Ok(Place::of(if value.ty().is_void() { Rvalue::void() } else { Rvalue::scalar(value) }, call.result))
    };
    if op == StageOp::RemainingRecursionLevels {
        return result(b.dx(Op::GetRemainingRecursionLevels, void, &[]));
    }
    let object = call.object(cx);
    let handle = load_handle(cx, call.receiver())?;
    let argument = call.arguments.first().map_or(Ok(b.i32(0)), |argument| cx.load(argument).map(|parts| parts[0]))?;

    match op {
        StageOp::Record => {
            let pointer = b.dx(Op::GetNodeRecordPtr, cx.type_in_form(call.result, Form::Arrays), &[handle, argument]);
            let is_read_only = !object.kind.is_writable();
            let is_coherent = object.coherence == Coherence::Global;
            Ok(Record { is_read_only, is_coherent, ..Record::new(pointer, call.result, Form::Arrays) }.place())
        }
        StageOp::OutputRecords { per_thread } => {
            let records = b.dx(Op::AllocateNodeOutputRecords, void, &[handle, argument, b.bool(per_thread)]);
            result(annotate(cx, records, cx.types.object(call.result).expect("records are an object")))
        }
        StageOp::IncrementOutputCount { per_thread } => {
            result(b.dx(Op::IncrementOutputCount, void, &[handle, argument, b.bool(per_thread)]))
        }
        // DXC describes an element as it does the whole array.
        StageOp::NodeOutputElement => {
            result(annotate(cx, b.dx(Op::IndexNodeHandle, void, &[handle, argument]), object))
        }
        StageOp::FinishedCrossGroupSharing => result(b.dx(Op::FinishedCrossGroupSharing, void, &[handle])),
        StageOp::RecordCount => result(b.dx(Op::GetInputRecordCount, void, &[handle])),
        StageOp::OutputIsValid => result(b.dx(Op::NodeOutputIsValid, void, &[handle])),
        StageOp::OutputComplete => result(b.dx(Op::OutputComplete, void, &[handle])),
        _ => unreachable!("{op:?} is no method of a node object"),
    }
}

/// `Barrier` on the records of a node.
pub fn barrier_on_record<'a>(cx: &mut FunctionBuilder<'a>, records: &Place<'a>, semantics: Value<'a>) -> Result<()> {
    let handle = load_handle(cx, records)?;
    cx.b.dx(Op::BarrierByNodeRecordHandle, cx.b.context.void(), &[handle, semantics]);
    Ok(())
}

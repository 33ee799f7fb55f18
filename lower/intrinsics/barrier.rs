//! Memory barriers and group synchronisation.

use dxil::Op;
use hlsl::builtins::ObjectKind;
use hlsl::types::{Object, Type};

use super::call::Call;
use crate::ffi::Value;
use crate::lower::builder::Builder;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::Place;
use crate::lower::stages::node;

// The mode of `Op::Barrier`.
const SYNC_GROUP: u32 = 1;
const FENCE_DEVICE: u32 = 2;
const FENCE_GROUP_SHARED: u32 = 8;

/// `GroupMemoryBarrier` and its relatives.
pub fn fixed<'a>(b: &Builder<'a>, device: bool, group: bool, syncs: bool) -> Value<'a> {
    let mode = u32::from(device) * FENCE_DEVICE + u32::from(group) * FENCE_GROUP_SHARED + u32::from(syncs) * SYNC_GROUP;
    b.plain(Op::Barrier, &[b.i32(mode)])
}

/// `GroupMemoryBarrierWithGroupSync`.
pub fn sync_group(b: &Builder) {
    b.plain(Op::Barrier, &[b.i32(FENCE_GROUP_SHARED | SYNC_GROUP)]);
}

/// `Barrier`, on kinds of memory or on one object.
pub fn general<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<Place<'a>> {
    let b = cx.b;
    let subject = cx.types.get(call.hir.arguments[0].ty);
    if matches!(subject, Type::Object(Object { kind: ObjectKind::Node(_), .. })) {
        let semantics = cx.load(&call.arguments[1])?[0];
        node::barrier_on_record(cx, &call.arguments[0], semantics)?;
        return Ok(call.returns([]));
    }
    let inputs = call.inputs(cx)?;
    match subject {
        Type::Object(_) => b.plain(Op::BarrierByMemoryHandle, &[b.handle(&inputs[0]), inputs[1][0]]),
        _ => b.plain(Op::BarrierByMemoryType, &inputs.concat()),
    };
    Ok(call.returns([]))
}

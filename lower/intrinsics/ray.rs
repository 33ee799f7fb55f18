//! Ray tracing: the shader's own ray, ray queries and hit objects.

use dxil::Op;
use dxil::op::{Effect, Slot};
use hlsl::builtins::{ObjectKind, RayField, RayOp, RaySource};
use hlsl::hir::Direction;
use hlsl::interface::check_query_flags;
use hlsl::types::{Object, Type};

use super::call::{Call, one};
use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::Place;
use crate::lower::value::Parts;

use crate::ffi::Value;

pub fn lower<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>, ray_op: RayOp) -> Result<Parts<'a>> {
    let b = cx.b;
    let op = match ray_op {
        RayOp::Get(source, field) => return get(cx, call, getter(source, field)),
        RayOp::Reorder => return reorder(cx, call),
        RayOp::Trace => Op::TraceRay,
        RayOp::ReportHit => Op::ReportHit,
        RayOp::CallShader => Op::CallShader,
        RayOp::IgnoreHit => Op::IgnoreHit,
        RayOp::AcceptHit => Op::AcceptHitAndEndSearch,
        RayOp::TraceInline => Op::RayQuery_TraceRayInline,
        RayOp::Proceed => Op::RayQuery_Proceed,
        RayOp::Abort => Op::RayQuery_Abort,
        RayOp::CommitTriangle => Op::RayQuery_CommitNonOpaqueTriangleHit,
        RayOp::CommitProcedural => Op::RayQuery_CommitProceduralPrimitiveHit,
        RayOp::MakeNop => Op::HitObject_MakeNop,
        RayOp::MakeMiss => Op::HitObject_MakeMiss,
        RayOp::FromRayQuery if call.arguments.len() == 1 => Op::HitObject_FromRayQuery,
        RayOp::FromRayQuery => Op::HitObject_FromRayQueryWithAttrs,
        RayOp::TraceHitObject => Op::HitObject_TraceRay,
        RayOp::Invoke => Op::HitObject_Invoke,
        RayOp::Attributes => Op::HitObject_Attributes,
        RayOp::SetShaderTableIndex => Op::HitObject_SetShaderTableIndex,
        RayOp::LocalRootConstant => Op::HitObject_LoadLocalRootTableConstant,
    };
    // The operands are the object and the arguments in order, with a user's structure last and by pointer.
    let by_pointer = op.has_structure_overload();
    let mut operands = vec![];
    for place in call.this.iter().chain(&call.arguments[..call.arguments.len() - usize::from(by_pointer)]) {
        let parts = cx.all_parts(place)?;
        match cx.types.get(place.ty) {
            Type::Object(Object { kind: ObjectKind::AccelerationStructure, .. }) => operands.push(b.handle(&parts)),
            _ => operands.extend(parts),
        }
    }
    if ray_op == RayOp::TraceInline
        && let Some(flags) = operands[2].as_int()
    {
        check_query_flags(call.object(cx), flags as u32).map_err(Error::unplaced)?;
    }
    if op.effect() == Effect::NoReturn {
        cx.flush_payload_copies()?;
    }
    let result = match call.arguments.last().zip(call.hir.arguments.last()).filter(|_| by_pointer) {
        Some((place, argument)) => call_with_record(cx, op, operands, place, argument.direction)?,
        None if op.result() == Slot::T => b.dx(op, b.ty(cx.scalar_of(call.result)), &operands),
        None => b.plain(op, &operands),
    };
    if op.effect() == Effect::NoReturn {
        cx.start_dead_block();
    }
    if call.intrinsic.writes_this() {
        cx.store(call.receiver(), &[result])?;
    }
    Ok(if cx.types.get(call.result) == Type::Void { Parts::new() } else { one(result) })
}

/// Calls an operation whose last operand points to a copy of the struct in `place`.
fn call_with_record<'a>(
    cx: &mut FunctionBuilder<'a>,
    op: Op,
    mut operands: Vec<Value<'a>>,
    place: &Place<'a>,
    direction: Direction,
) -> Result<Value<'a>> {
    let (pointer, record) = cx.new_record(place.ty);
    if direction != Direction::Out {
        cx.copy(&record, place)?;
    }
    operands.push(pointer);
    let result = cx.b.dx(op, cx.record_type(place.ty), &operands);
    if direction != Direction::In {
        cx.copy(place, &record)?;
    }
    Ok(result)
}

/// `MaybeReorderThread`, which may leave out either the hit or the hint.
fn reorder<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<Parts<'a>> {
    let b = cx.b;
    let mut operands = call.inputs(cx)?.concat();
    match operands.len() {
        1 => operands.extend([b.context.i32().undef(), b.i32(0)]),
        2 => operands.insert(0, b.plain(Op::HitObject_MakeNop, &[])),
        _ => {}
    }
    b.plain(Op::MaybeReorderThread, &operands);
    Ok(Parts::new())
}

/// Reads a scalar, vector or matrix, one component at a time.
fn get<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>, op: Op) -> Result<Parts<'a>> {
    let b = cx.b;
    let shape = cx.shape_of(call.result);
    let object = call.this.as_ref().map(|this| cx.load(this)).transpose()?.unwrap_or_default();
    let slots = &op.operands()[object.len()..];
    let component = |position: u32| {
        let row = position / shape.columns;
        let column = position % shape.columns;
        // DXIL's matrices have three rows.
        let indices = if shape.rows == 4 { [column, row] } else { [row, column] };
        let indices = slots.iter().zip(&indices[2 - slots.len()..]);
        let indices =
            indices.map(|(&slot, &index)| b.context.slot_type(slot, b.context.void()).const_int(index.into()));
        b.dx(op, b.ty(shape.scalar), &object.iter().copied().chain(indices).collect::<Parts>())
    };
    Ok((0..shape.count()).map(component).collect())
}

fn getter(source: RaySource, field: RayField) -> Op {
    use RayField as F;
    use RaySource::{Candidate, Committed, HitObject, Query, Shader};
    match (source, field) {
        (Shader, F::DispatchIndex) => Op::DispatchRaysIndex,
        (Shader, F::DispatchDimensions) => Op::DispatchRaysDimensions,
        (Shader, F::Flags) => Op::RayFlags,
        (Shader, F::TMin) => Op::RayTMin,
        (Shader, F::T) => Op::RayTCurrent,
        (Shader, F::WorldOrigin) => Op::WorldRayOrigin,
        (Shader, F::WorldDirection) => Op::WorldRayDirection,
        (Shader, F::ObjectOrigin) => Op::ObjectRayOrigin,
        (Shader, F::ObjectDirection) => Op::ObjectRayDirection,
        (Shader, F::ObjectToWorld) => Op::ObjectToWorld,
        (Shader, F::WorldToObject) => Op::WorldToObject,
        (Shader, F::InstanceIndex) => Op::InstanceIndex,
        (Shader, F::InstanceId) => Op::InstanceID,
        (Shader, F::GeometryIndex) => Op::GeometryIndex,
        (Shader, F::PrimitiveIndex) => Op::PrimitiveIndex,
        (Shader, F::HitKind) => Op::HitKind,
        (Query, F::Flags) => Op::RayQuery_RayFlags,
        (Query, F::TMin) => Op::RayQuery_RayTMin,
        (Query, F::WorldOrigin) => Op::RayQuery_WorldRayOrigin,
        (Query, F::WorldDirection) => Op::RayQuery_WorldRayDirection,
        (Candidate, F::Status) => Op::RayQuery_CandidateType,
        (Candidate, F::T) => Op::RayQuery_CandidateTriangleRayT,
        (Candidate, F::NonOpaque) => Op::RayQuery_CandidateProceduralPrimitiveNonOpaque,
        (Candidate, F::ObjectOrigin) => Op::RayQuery_CandidateObjectRayOrigin,
        (Candidate, F::ObjectDirection) => Op::RayQuery_CandidateObjectRayDirection,
        (Candidate, F::ObjectToWorld) => Op::RayQuery_CandidateObjectToWorld3x4,
        (Candidate, F::WorldToObject) => Op::RayQuery_CandidateWorldToObject3x4,
        (Candidate, F::InstanceIndex) => Op::RayQuery_CandidateInstanceIndex,
        (Candidate, F::InstanceId) => Op::RayQuery_CandidateInstanceID,
        (Candidate, F::GeometryIndex) => Op::RayQuery_CandidateGeometryIndex,
        (Candidate, F::PrimitiveIndex) => Op::RayQuery_CandidatePrimitiveIndex,
        (Candidate, F::FrontFace) => Op::RayQuery_CandidateTriangleFrontFace,
        (Candidate, F::Barycentrics) => Op::RayQuery_CandidateTriangleBarycentrics,
        (Candidate, F::HitGroupContribution) => Op::RayQuery_CandidateInstanceContributionToHitGroupIndex,
        (Committed, F::Status) => Op::RayQuery_CommittedStatus,
        (Committed, F::T) => Op::RayQuery_CommittedRayT,
        (Committed, F::ObjectOrigin) => Op::RayQuery_CommittedObjectRayOrigin,
        (Committed, F::ObjectDirection) => Op::RayQuery_CommittedObjectRayDirection,
        (Committed, F::ObjectToWorld) => Op::RayQuery_CommittedObjectToWorld3x4,
        (Committed, F::WorldToObject) => Op::RayQuery_CommittedWorldToObject3x4,
        (Committed, F::InstanceIndex) => Op::RayQuery_CommittedInstanceIndex,
        (Committed, F::InstanceId) => Op::RayQuery_CommittedInstanceID,
        (Committed, F::GeometryIndex) => Op::RayQuery_CommittedGeometryIndex,
        (Committed, F::PrimitiveIndex) => Op::RayQuery_CommittedPrimitiveIndex,
        (Committed, F::FrontFace) => Op::RayQuery_CommittedTriangleFrontFace,
        (Committed, F::Barycentrics) => Op::RayQuery_CommittedTriangleBarycentrics,
        (Committed, F::HitGroupContribution) => Op::RayQuery_CommittedInstanceContributionToHitGroupIndex,
        (HitObject, F::IsMiss) => Op::HitObject_IsMiss,
        (HitObject, F::IsHit) => Op::HitObject_IsHit,
        (HitObject, F::IsNop) => Op::HitObject_IsNop,
        (HitObject, F::Flags) => Op::HitObject_RayFlags,
        (HitObject, F::TMin) => Op::HitObject_RayTMin,
        (HitObject, F::T) => Op::HitObject_RayTCurrent,
        (HitObject, F::WorldOrigin) => Op::HitObject_WorldRayOrigin,
        (HitObject, F::WorldDirection) => Op::HitObject_WorldRayDirection,
        (HitObject, F::HitKind) => Op::HitObject_HitKind,
        (HitObject, F::ShaderTableIndex) => Op::HitObject_ShaderTableIndex,
        (HitObject, F::ObjectOrigin) => Op::HitObject_ObjectRayOrigin,
        (HitObject, F::ObjectDirection) => Op::HitObject_ObjectRayDirection,
        (HitObject, F::ObjectToWorld) => Op::HitObject_ObjectToWorld3x4,
        (HitObject, F::WorldToObject) => Op::HitObject_WorldToObject3x4,
        (HitObject, F::InstanceIndex) => Op::HitObject_InstanceIndex,
        (HitObject, F::InstanceId) => Op::HitObject_InstanceID,
        (HitObject, F::GeometryIndex) => Op::HitObject_GeometryIndex,
        (HitObject, F::PrimitiveIndex) => Op::HitObject_PrimitiveIndex,
        _ => unreachable!("no table offers {field:?} of {source:?}"),
    }
}

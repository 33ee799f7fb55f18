//! The groupshared variables that `DispatchMesh` is given, or is given a member of.
//!
//! Drivers and translators take the payload to be a whole variable, since DXC makes one of each member. So a payload
//! is a record in a variable of its own, and the rest of its struct is split by field like any other.

use std::collections::{BTreeMap, BTreeSet};

use dxil::Stage;
use dxil::ir::address_space::GROUP_SHARED;
use hlsl::builtins::{Intrinsic, StageOp};
use hlsl::hir::{ExprId, ExprKind, GlobalId, GlobalKind, Program};

use crate::ffi::{Linkage, Value};
use crate::lower::context::Form;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::{Access, Place, Step, Storage};
use crate::lower::record::Record;
use crate::lower::syntax::Fields;
use crate::lower::value::Parts;
use crate::lower::variable::build::Blueprint;
use crate::lower::variable::{Home, Variable};

struct Shared<'a> {
    /// Each payload with the fields that lead to it. One comes before those inside it.
    payloads: Vec<(Fields, Record<'a>)>,
    /// The variable as if it held no payload. The parts that nothing uses are not exported.
    rest: Place<'a>,
}

/// Binds each groupshared variable that is or holds a payload.
pub fn bind_all(cx: &mut FunctionBuilder<'_>) -> Result<()> {
    let program = cx.program;
    if !matches!(cx.model.stage, Stage::Amplification | Stage::Library) {
        return Ok(());
    }
    let mut holders: BTreeMap<GlobalId, BTreeSet<Fields>> = BTreeMap::new();
    for expr in &program.exprs {
        if let ExprKind::Intrinsic(call) = &expr.kind
            && call.intrinsic == Intrinsic::Stage(StageOp::DispatchMesh)
            && let Some((id, fields)) = call.arguments.last().and_then(|payload| shared_member(program, payload.value))
        {
            holders.entry(id).or_default().insert(fields);
        }
    }
    for (id, members) in holders {
        let ty = program[id].ty;
        let payloads = members.into_iter().map(|fields| (fields.clone(), new_payload(cx, id, &fields))).collect();
        let rest = cx.build_variable(&Blueprint { ty, home: Home::GroupShared, global: Some(id), init: None })?;
        cx.bind_global(id, Place::in_storage(Shared { payloads, rest }, ty));
    }
    Ok(())
}

/// The groupshared variable that a place lies in and the fields that lead there, unless an array is on the way.
fn shared_member(program: &Program, place: ExprId) -> Option<(GlobalId, Fields)> {
    match program[place].kind {
        ExprKind::Global(id) if program[id].kind == GlobalKind::GroupShared => {
            (!program.types.holds_objects(program[id].ty)).then(|| (id, Fields::new()))
        }
        ExprKind::Field(base, field) => {
            let (id, mut fields) = shared_member(program, base)?;
            fields.push(field);
            Some((id, fields))
        }
        _ => None,
    }
}

fn new_payload<'a>(cx: &mut FunctionBuilder<'a>, id: GlobalId, fields: &[u32]) -> Record<'a> {
    let global = &cx.program[id];
    let ty = fields.iter().fold(global.ty, |outer, &field| cx.types.fields(outer)[field as usize].ty);
    let lowered = cx.type_in_form(ty, Form::Arrays);
    let name = cx.name(global.name);
    let pointer = cx.module.add_global(name, lowered, GROUP_SHARED, Linkage::External, Some(lowered.undef()));
    pointer.set_alignment(cx.layouts.alignment(cx.types, ty));
    Record::new(pointer, ty, Form::Arrays)
}

/// The variable that is exactly this payload, if there is one.
pub fn variable_of<'a>(payload: &Place<'a>) -> Option<Value<'a>> {
    payload.storage()?.payload_variable(&payload.path)
}

pub fn is_shared(place: &Place) -> bool {
    place.storage().is_some_and(Storage::is_group_shared)
        || place.variable().is_some_and(|variable| variable.is_shared())
}

impl<'a> Shared<'a> {
    /// The payload that a path leads into, and the rest of the path.
    fn payload_around<'p>(&self, path: &'p [Step<'a>]) -> Option<(&Record<'a>, &'p [Step<'a>])> {
        self.payloads.iter().find_map(|(fields, record)| {
            let (above, below) = path.split_at_checked(fields.len())?;
            let takes = |(step, &field): (&Step, &u32)| matches!(*step, Step::Field(taken) if taken == field);
            above.iter().zip(fields).all(takes).then_some((record, below))
        })
    }

    fn rest(&self) -> &Variable<'a> {
        self.rest.variable().expect("it was built as a variable")
    }
}

impl<'a> Storage<'a> for Shared<'a> {
    fn is_group_shared(&self) -> bool {
        true
    }

    fn payload_variable(&self, path: &[Step<'a>]) -> Option<Value<'a>> {
        let (record, below) = self.payload_around(path)?;
        below.is_empty().then_some(record.pointer)
    }

    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        match self.payload_around(access.path) {
            Some((record, path)) => record.load(cx, &Access { path, ..*access }),
            None => Ok(self.rest().load(cx, access)),
        }
    }

    fn store(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Result<()> {
        match self.payload_around(access.path) {
            Some((record, path)) => record.store(cx, &Access { path, ..*access }, values)?,
            None => self.rest().store(cx, access, values),
        }
        Ok(())
    }

    fn indexes_lanes(&self) -> bool {
        true
    }

    fn pointer(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Option<Value<'a>>> {
        match self.payload_around(access.path) {
            Some((record, path)) => record.pointer(cx, &Access { path, ..*access }),
            None => Ok(self.rest().pointer(cx, access)),
        }
    }
}

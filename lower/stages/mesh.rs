//! The indices and payloads of mesh and amplification shaders.

use dxil::Op;
use hlsl::interface::Misuse;
use hlsl::types::TypeId;

use super::shared_payload;
use crate::ffi::Value;
use crate::lower::context::Form;
use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::intrinsics::barrier::sync_group;
use crate::lower::intrinsics::call::Call;
use crate::lower::place::{Access, Place, Step, Storage};
use crate::lower::record::Record;
use crate::lower::value::Parts;

/// The `payload` parameter of a mesh shader.
pub fn payload<'a>(cx: &mut FunctionBuilder<'a>, ty: TypeId) -> Place<'a> {
    let pointer = cx.b.dx(Op::GetMeshPayload, cx.type_in_form(ty, Form::Arrays), &[]);
    Record::new(pointer, ty, Form::Arrays).read_only().place()
}

pub fn indices<'a>(ty: TypeId) -> Place<'a> {
    Place::in_storage(Indices, ty)
}

/// The `indices` of a mesh shader.
struct Indices;

impl<'a> Storage<'a> for Indices {
    fn load(&self, _cx: &mut FunctionBuilder<'a>, _access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        Err(Error::unplaced(Misuse::ReadOfMeshOutput))
    }

    fn store(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Result<()> {
        let b = cx.b;
        let shape = cx.shape_of(access.ty);
        let primitive = match *access.path {
            [Step::Element(primitive)] if values.len() == shape.count() as usize => primitive,
            _ => return Err(Error::unplaced(Misuse::PartOfMeshIndices)),
        };
        let mut operands = [primitive.value(b), b.i32(0), b.i32(0), b.i32(0)];
        access.lanes.iter().zip(values).for_each(|(lane, &value)| lane.insert(b, shape, &mut operands[1..], value));
        b.dx(Op::EmitIndices, b.context.void(), &operands);
        Ok(())
    }

    fn is_passed_by_reference(&self, path: &[Step]) -> bool {
        path.is_empty()
    }
}

fn scalars<'a>(cx: &mut FunctionBuilder<'a>, arguments: &[Place<'a>]) -> Result<Vec<Value<'a>>> {
    arguments.iter().map(|argument| Ok(cx.load(argument)?[0])).collect()
}

pub fn set_output_counts<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<()> {
    let counts = scalars(cx, &call.arguments)?;
    cx.b.dx(Op::SetMeshOutputCounts, cx.b.context.void(), &counts);
    Ok(())
}

pub fn dispatch<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<()> {
    let mut operands = scalars(cx, &call.arguments[..3])?;
    let payload = &call.arguments[3];
    let mut ty = cx.type_in_form(payload.ty, Form::Arrays);
    operands.push(match shared_payload::variable_of(payload) {
        Some(variable) => variable,
        None => {
            // `DispatchMesh` waits for the group before it reads shared memory, and so must the copy.
            if shared_payload::is_shared(payload) {
                sync_group(cx.b);
            }
            // The operation is named after the type alone, and a library may also pass this one from groupshared
            // memory.
            ty = cx.b.context.new_struct(ty.name().unwrap_or_default(), &ty.members().collect::<Vec<_>>());
            let pointer = cx.b.llvm.alloca(ty);
            cx.copy(&Record::new(pointer, payload.ty, Form::Arrays).place(), payload)?;
            pointer
        }
    });
    cx.b.dx(Op::DispatchMesh, ty, &operands);
    Ok(())
}

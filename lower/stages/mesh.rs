//! Mesh and amplification shaders. The validator checks the order of their calls and the size of their outputs.

use dxil::program::{MeshProperties, MeshTopology, StageProperties};
use dxil::signature::SignaturePoint;
use dxil::{Op, Stage};

use hlsl::hir::{Direction, FunctionId, Modifiers};
use hlsl::layout::Packing;
use hlsl::types::{Scalar, Type, TypeId};

use super::attributes::Attributes;
use super::entry::{Body, Parameter, parameters};
use super::{Codegen, Result, fail, require, shared_payload, varying};
use crate::lower::intrinsics::{self, Call};

use crate::ffi::Value;
use crate::lower::place::{Access, Place, Step, Storage};
use crate::lower::record::{Form, Record};
use crate::lower::value::{Parts, holds_objects};

/// The most vertices, and the most primitives.
const MOST_OUTPUTS: u32 = 256;
const MOST_PAYLOAD_BYTES: u32 = 16 << 10;
/// Microsoft's validator compares the size of a payload with that of the pointer to it.
const LEAST_DISPATCHED_BYTES: u32 = 4;

/// DXIL has no points, but DXC accepts the word.
const TOPOLOGIES: [(&str, MeshTopology); 3] =
    [("line", MeshTopology::Line), ("triangle", MeshTopology::Triangle), ("point", MeshTopology::Undefined)];
const ROLES: Modifiers =
    Modifiers::INDICES.union(Modifiers::VERTICES).union(Modifiers::PRIMITIVES).union(Modifiers::PAYLOAD);

pub fn emit(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let attributes = Attributes::of(cx, &cx.program[id]);
    let threads = attributes.threads(Stage::Mesh)?;
    let topology = attributes.required("outputtopology", Stage::Mesh)?.choice(&TOPOLOGIES)?;
    let mut mesh = MeshProperties { threads, max_vertices: 0, max_primitives: 0, topology, payload_size: 0 };
    let mut body = Body::begin(cx, id, name, SignaturePoint::MeshIn, None)?;
    let mut seen = Modifiers::empty();
    for parameter in parameters(cx, id) {
        let role = parameter.modifiers & ROLES;
        require(!seen.intersects(role), parameter.span, "a mesh shader has only one parameter of this kind")?;
        seen |= role;
        if role.is_empty() {
            body.bind_plainly(cx, &parameter)?;
        } else if role == Modifiers::PAYLOAD {
            require(parameter.direction == Direction::In, parameter.span, "a `payload` must be `in`")?;
            cx.span = parameter.span;
            mesh.payload_size = payload_size(cx, parameter.ty)?;
            let pointer = cx.b.dx(Op::GetMeshPayload, cx.type_in_form(parameter.ty, Form::Arrays), &[]);
            body.bind(Record::new(pointer, parameter.ty, Form::Arrays).read_only().place());
        } else {
            body.bind(declare_output(cx, &parameter, role, &mut mesh)?);
        }
    }

    body.run(cx)?;
    Ok(StageProperties::Mesh(mesh))
}

fn declare_output<'a>(
    cx: &mut Codegen<'a>,
    parameter: &Parameter<'a>,
    role: Modifiers,
    mesh: &mut MeshProperties,
) -> Result<Place<'a>> {
    let span = parameter.span;
    require(parameter.direction == Direction::Out, span, "`indices`, `vertices` and `primitives` must be `out`")?;
    let Type::Array(ty, Some(count @ ..=MOST_OUTPUTS)) = cx.types.get(parameter.ty) else {
        return fail(span, format!("an output of a mesh shader is an array of at most {MOST_OUTPUTS} elements"));
    };
    let (limit, point) = match role {
        Modifiers::VERTICES => (&mut mesh.max_vertices, SignaturePoint::MeshVertexOut),
        _ => (&mut mesh.max_primitives, SignaturePoint::MeshPrimitiveOut),
    };
    let known = std::mem::replace(limit, count);
    require(known == 0 || known == count, span, "`indices` and `primitives` must have the same length")?;
    if role != Modifiers::INDICES {
        return Ok(
            varying::declare(cx, &Parameter { ty, ..*parameter }, point, Direction::Out)?.array_place(parameter.ty)
        );
    }
    let corners = if mesh.topology == MeshTopology::Line { 2 } else { 3 };
    let fits = cx.types.get(ty) == Type::Vector(Scalar::U32, corners);
    require(fits, span, format_args!("the `indices` of this topology are `uint{corners}`"))?;
    Ok(Place::in_storage(Indices, parameter.ty))
}

fn payload_size(cx: &Codegen, ty: TypeId) -> Result<u32> {
    let size = cx.layouts.size(cx.types, ty, Packing::Natural);
    if !matches!(cx.types.get(ty), Type::Struct(_)) || holds_objects(cx.types, ty) {
        Err(cx.error("a payload must be a struct without objects"))
    } else if size > MOST_PAYLOAD_BYTES {
        Err(cx.error(format!("the payload takes {size} bytes, but the limit is {MOST_PAYLOAD_BYTES}")))
    } else {
        Ok(size)
    }
}

/// The `indices` of a mesh shader.
struct Indices;

impl<'a> Storage<'a> for Indices {
    fn load(&self, cx: &mut Codegen<'a>, _access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        Err(cx.error("the outputs of a mesh shader can be written, but not read"))
    }

    fn store(&self, cx: &mut Codegen<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Result<()> {
        let (b, shape) = (cx.b, cx.shape_of(access.ty));
        let (&[Step::Element(primitive)], true) = (access.path, values.len() == shape.count() as usize) else {
            return Err(cx.error("all indices of a primitive must be written at once"));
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

fn scalars<'a>(cx: &mut Codegen<'a>, arguments: &[Place<'a>]) -> Result<Vec<Value<'a>>> {
    arguments.iter().map(|argument| Ok(cx.load(argument)?[0])).collect()
}

pub fn set_output_counts<'a>(cx: &mut Codegen<'a>, call: &Call<'_, 'a>) -> Result<()> {
    let counts = scalars(cx, &call.arguments)?;
    cx.b.dx(Op::SetMeshOutputCounts, cx.b.context.void(), &counts);
    Ok(())
}

pub fn amplification(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let attributes = Attributes::of(cx, &cx.program[id]);
    let threads = attributes.threads(Stage::Amplification)?;
    Body::begin(cx, id, name, SignaturePoint::AmplificationIn, None)?.run_plainly(cx)?;

    Ok(StageProperties::Amplification { threads, payload_size: 0 })
}

pub fn dispatch<'a>(cx: &mut Codegen<'a>, call: &Call<'_, 'a>) -> Result<()> {
    let (mut operands, payload) = (scalars(cx, &call.arguments[..3])?, &call.arguments[3]);
    if payload_size(cx, payload.ty)? < LEAST_DISPATCHED_BYTES {
        return Err(
            cx.error(format!("the payload of `DispatchMesh` must take at least {LEAST_DISPATCHED_BYTES} bytes"))
        );
    }
    let mut ty = cx.type_in_form(payload.ty, Form::Arrays);
    operands.push(match shared_payload::variable_of(payload) {
        Some(variable) => variable,
        None => {
            // `DispatchMesh` waits for the group before it reads shared memory, and so must the copy.
            if shared_payload::is_shared(payload) {
                intrinsics::sync_group(cx.b);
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

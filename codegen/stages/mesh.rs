//! Mesh and amplification shaders.

use dxil::program::{MeshProperties, MeshTopology, StageProperties};
use dxil::signature::SignaturePoint;
use dxil::{Op, Stage};
use hlsl::Diagnostic;
use hlsl::builtins::{Intrinsic, StageOp};
use hlsl::hir::{Direction, ExprId, ExprKind, FunctionId, GlobalId, GlobalKind, Modifiers, Program};
use hlsl::layout::Packing;
use hlsl::types::{Scalar, Type, TypeId};

use super::attributes::Attributes;
use super::entry::{Body, Parameter, model, parameters};
use super::{Codegen, Result, fail, require, varying};
use crate::codegen::intrinsics::Call;
use crate::codegen::memory::GROUP_SHARED_SPACE;
use crate::codegen::place::{Access, Place, Step, Storage};
use crate::codegen::record::{Form, Record};
use crate::codegen::value::{Parts, holds_objects};
use crate::ffi::{Linkage, Value};

/// The most vertices, and the most primitives.
const MOST_OUTPUTS: u32 = 256;
const MOST_PAYLOAD_BYTES: u32 = 16 << 10;
const MOST_OUTPUT_BYTES: u32 = 32 << 10;
/// Of outputs and payload together.
const MOST_BYTES: u32 = 47 << 10;
/// The most rows of the vertex and primitive signatures together.
const MOST_ROWS: u32 = 32;

const TOPOLOGIES: [(&str, MeshTopology); 2] = [("line", MeshTopology::Line), ("triangle", MeshTopology::Triangle)];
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
    check_size(cx, &mesh)?;
    body.run(cx)?;
    Ok(StageProperties::Mesh(mesh))
}

fn declare_output<'a>(
    cx: &mut Codegen<'a>,
    parameter: &Parameter<'a>,
    role: Modifiers,
    mesh: &mut MeshProperties,
) -> Result<Place> {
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

fn check_size(cx: &Codegen, mesh: &MeshProperties) -> Result<()> {
    let interface = &cx.stage.shader.interface;
    let bytes = |point, count: u32| interface.scalars(point) * count.next_multiple_of(32) * 4;
    let outputs = bytes(SignaturePoint::MeshVertexOut, mesh.max_vertices)
        + bytes(SignaturePoint::MeshPrimitiveOut, mesh.max_primitives);
    let most = MOST_OUTPUT_BYTES.min(MOST_BYTES - mesh.payload_size);
    require(
        outputs <= most,
        interface.function,
        format_args!("the outputs take {outputs} bytes, but only {most} are available"),
    )?;
    let packed = super::signature::finish(cx, Stage::Mesh)?;
    let rows: u32 = [&packed.output, &packed.patch_or_primitive].map(|it| dxil::program::rows_used(it, 0)).iter().sum();
    require(
        rows <= MOST_ROWS,
        interface.function,
        format_args!("the outputs take {rows} registers, but the limit is {MOST_ROWS}"),
    )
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

impl Storage for Indices {
    fn load(&self, cx: &mut Codegen, _access: &Access) -> Result<Parts> {
        Err(cx.error("the outputs of a mesh shader can be written, but not read"))
    }

    fn store(&self, cx: &mut Codegen, access: &Access, values: &[Value]) -> Result<()> {
        require_output_counts(cx)?;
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

pub fn require_output_counts(cx: &Codegen) -> Result<()> {
    match cx.stage.shader.mesh_call {
        Some(_) => Ok(()),
        None => Err(cx.error("`SetMeshOutputCounts` must be called before an output is written")),
    }
}

/// Notes the call that a shader of `stage` makes once.
fn note_only_call(cx: &mut Codegen, name: &str, stage: Stage) -> Result<()> {
    if cx.stage.current() != stage {
        return Err(cx.error(format!("`{name}` is only for {} shaders", stage.name())));
    }
    match cx.stage.shader.mesh_call.replace(cx.span) {
        Some(first) => {
            Err(cx.error(format!("`{name}` can be called only once")).with_label(first, "the first call").into())
        }
        None => Ok(()),
    }
}

fn scalars(cx: &mut Codegen, arguments: &[Place]) -> Result<Vec<Value>> {
    arguments.iter().map(|argument| Ok(cx.load(argument)?[0])).collect()
}

pub fn set_output_counts(cx: &mut Codegen, call: &Call) -> Result<()> {
    note_only_call(cx, "SetMeshOutputCounts", Stage::Mesh)?;
    let counts = scalars(cx, &call.arguments)?;
    cx.b.dx(Op::SetMeshOutputCounts, cx.b.context.void(), &counts);
    Ok(())
}

pub fn amplification(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let attributes = Attributes::of(cx, &cx.program[id]);
    let threads = attributes.threads(Stage::Amplification)?;
    Body::begin(cx, id, name, SignaturePoint::AmplificationIn, None)?.run_plainly(cx)?;
    if cx.stage.shader.mesh_call.is_none() {
        cx.report(Diagnostic::error(attributes.span, "an amplification shader must call `DispatchMesh`"));
    }
    Ok(StageProperties::Amplification { threads, payload_size: cx.stage.shader.payload_size })
}

pub fn dispatch(cx: &mut Codegen, call: &Call) -> Result<()> {
    note_only_call(cx, "DispatchMesh", Stage::Amplification)?;
    let (mut operands, payload) = (scalars(cx, &call.arguments[..3])?, &call.arguments[3]);
    cx.stage.shader.payload_size = payload_size(cx, payload.ty)?;
    let ty = cx.type_in_form(payload.ty, Form::Arrays);
    operands.push(match payload.storage::<Record>().filter(|record| record.form == Form::Arrays) {
        Some(record) => record.address(cx, &payload.path),
        None => {
            let pointer = cx.b.llvm.alloca(ty);
            cx.copy(&Record::new(pointer, payload.ty, Form::Arrays).place(), payload)?;
            pointer
        }
    });
    cx.b.dx(Op::DispatchMesh, ty, &operands);
    Ok(())
}

/// Keeps whole each groupshared variable that `DispatchMesh` may be given, where others are split by field.
pub fn bind_shared_payloads(cx: &mut Codegen) {
    let program = cx.program;
    if !matches!(model(cx).stage, Stage::Amplification | Stage::Library) {
        return;
    }
    let payloads = program.exprs.iter().filter_map(|expr| match &expr.kind {
        ExprKind::Intrinsic(call) if call.intrinsic == Intrinsic::Stage(StageOp::DispatchMesh) => {
            shared_root(program, call.arguments.last()?.value)
        }
        _ => None,
    });
    for id in payloads.collect::<std::collections::BTreeSet<_>>() {
        let global = &program[id];
        let ty = cx.type_in_form(global.ty, Form::Arrays);
        let pointer =
            cx.module.add_global(cx.name(global.name), ty, GROUP_SHARED_SPACE, Linkage::External, Some(ty.undef()));
        pointer.set_alignment(cx.layouts.alignment(cx.types, global.ty));
        cx.bind_global(id, Record::new(pointer, global.ty, Form::Arrays).place());
    }
}

/// The groupshared variable that a place lies in.
fn shared_root(program: &Program, place: ExprId) -> Option<GlobalId> {
    match program[place].kind {
        ExprKind::Global(id) => (program[id].kind == GlobalKind::GroupShared
            && !holds_objects(&program.types, program[id].ty))
        .then_some(id),
        ExprKind::Field(base, _) | ExprKind::Index(base, _) => shared_root(program, base),
        _ => None,
    }
}

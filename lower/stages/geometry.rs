//! Geometry shaders and their output streams.

use dxil::program::{GeometryProperties, InputPrimitive, PrimitiveTopology, StageProperties};
use dxil::signature::SignaturePoint;
use dxil::{Op, Stage};
use hlsl::builtins::{ObjectKind, Topology};
use hlsl::hir::{Direction, FunctionId, Modifiers};
use hlsl::types::{Object, Type, TypeId};

use super::attributes::Attributes;
use super::entry::{Body, Parameter, object_of, parameters};
use super::varying;
use super::{Codegen, Result, fail, receiver, require, tessellation};
use crate::ffi::Value;
use crate::lower::intrinsics::Call;
use crate::lower::place::{Access, Place, Step, Storage};
use crate::lower::value::{Index, Parts};

const MOST_STREAMS: usize = 4;
const MOST_INSTANCES: u32 = 32;
/// The most components that one invocation emits, and so also the most vertices.
const MOST_SCALARS: u32 = 1024;

const PRIMITIVES: [(Modifiers, &str, InputPrimitive); 5] = [
    (Modifiers::POINT, "point", InputPrimitive::Point),
    (Modifiers::LINE, "line", InputPrimitive::Line),
    (Modifiers::TRIANGLE, "triangle", InputPrimitive::Triangle),
    (Modifiers::LINEADJ, "lineadj", InputPrimitive::LineWithAdjacency),
    (Modifiers::TRIANGLEADJ, "triangleadj", InputPrimitive::TriangleWithAdjacency),
];

#[derive(Clone)]
pub struct Stream<'a> {
    ty: TypeId,
    topology: PrimitiveTopology,
    /// The outputs of the next vertex.
    vertex: Place<'a>,
}

/// A stream parameter, whose value is its number. It is passed by reference, so that the number stays constant.
struct StreamNumber(u32);

impl<'a> Storage<'a> for StreamNumber {
    fn load(&self, cx: &mut Codegen<'a>, _access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        Ok(Parts::from_slice(&[cx.b.i32(self.0)]))
    }

    fn is_passed_by_reference(&self, _path: &[Step]) -> bool {
        true
    }
}

pub fn emit(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let attributes = Attributes::of(cx, &cx.program[id]);
    let vertex_limit = attributes.required("maxvertexcount", Stage::Geometry)?;
    let max_vertices = vertex_limit.number(0..=MOST_SCALARS)?;
    let instances = attributes.number("instance", 1..=MOST_INSTANCES)?.unwrap_or(1);
    let mut body = Body::begin(cx, id, name, SignaturePoint::GeometryIn, None)?;
    let mut input = InputPrimitive::Undefined;
    for parameter in parameters(cx, id) {
        let primitive = PRIMITIVES.iter().find(|row| parameter.modifiers.contains(row.0));
        let primitive = match (object_of(cx, parameter.ty), primitive) {
            (Some(object @ Object { kind: ObjectKind::Stream(topology), .. }), _) => {
                body.bind(declare_stream(cx, &parameter, object, topology)?);
                continue;
            }
            (Some(patch @ Object { kind: ObjectKind::InputPatch, .. }), _) => {
                body.bind(tessellation::declare_patch(cx, &parameter, patch, SignaturePoint::GeometryVertexIn)?);
                InputPrimitive::Patch(patch.values[0] as u8)
            }
            (_, Some(&(_, keyword, primitive))) => {
                body.bind(declare_vertices(cx, &parameter, keyword, primitive.vertex_count())?);
                primitive
            }
            _ => {
                body.bind_plainly(cx, &parameter)?;
                continue;
            }
        };
        let agrees = input == InputPrimitive::Undefined || input == primitive;
        require(agrees, parameter.span, "all inputs of a geometry shader must have the same kind of primitive")?;
        input = primitive;
    }

    let shader = &cx.stage.shader;
    let Some(&Stream { topology, .. }) = shader.streams.first() else {
        return fail(attributes.span, "a geometry shader needs an output stream, such as `inout TriangleStream<T>`");
    };
    let are_points = shader.streams.iter().all(|stream| stream.topology == PrimitiveTopology::PointList);
    require(shader.streams.len() == 1 || are_points, attributes.span, "several streams must all be `PointStream`s")?;
    let scalars = shader.interface.scalars(SignaturePoint::GeometryOut);
    require(
        scalars * max_vertices <= MOST_SCALARS,
        vertex_limit.span,
        format_args!("{max_vertices} vertices of {scalars} components exceed the limit of {MOST_SCALARS} components"),
    )?;
    let stream_mask = (1 << shader.streams.len()) - 1;
    body.run(cx)?;
    Ok(StageProperties::Geometry(GeometryProperties { input, max_vertices, stream_mask, topology, instances }))
}

fn declare_vertices<'a>(
    cx: &mut Codegen<'a>,
    parameter: &Parameter<'a>,
    keyword: &str,
    count: u32,
) -> Result<Place<'a>> {
    let ty = match cx.types.get(parameter.ty) {
        Type::Array(vertex, length) if length == Some(count) => vertex,
        _ => return fail(parameter.span, format!("a `{keyword}` input is an array of length {count}")),
    };
    let vertices =
        varying::declare(cx, &Parameter { ty, ..*parameter }, SignaturePoint::GeometryVertexIn, Direction::In)?;
    let vertices = vertices.array_place(parameter.ty);
    if parameter.direction == Direction::In { Ok(vertices) } else { cx.new_copy(&vertices) }
}

fn declare_stream<'a>(
    cx: &mut Codegen<'a>,
    parameter: &Parameter<'a>,
    object: Object,
    topology: Topology,
) -> Result<Place<'a>> {
    let number = cx.stage.shader.streams.len();
    require(parameter.direction == Direction::InOut, parameter.span, "a stream must be `inout`")?;
    require(number < MOST_STREAMS, parameter.span, "a geometry shader has at most four streams")?;
    let vertex = Parameter { ty: object.element.expect("a stream has a vertex type"), ..*parameter };
    let vertex = varying::declare(cx, &vertex, SignaturePoint::GeometryOut, Direction::Out)?.place();
    let topology = match topology {
        Topology::Point => PrimitiveTopology::PointList,
        Topology::Line => PrimitiveTopology::LineStrip,
        Topology::Triangle => PrimitiveTopology::TriangleStrip,
    };
    cx.stage.shader.streams.push(Stream { ty: parameter.ty, topology, vertex });
    Ok(Place::in_storage(StreamNumber(number as u32), parameter.ty))
}

/// `Append`, or without an argument `RestartStrip`.
pub fn write_to_stream<'a>(cx: &mut Codegen<'a>, call: &Call<'_, 'a>) -> Result<()> {
    let (b, (this, _)) = (cx.b, receiver(cx, call));
    let chosen = Index::from(cx.load(this)?[0]);
    let streams = cx.stage.shader.streams.iter().cloned().zip(0..);
    let candidates: Vec<(Stream, u32)> = streams.filter(|(stream, _)| stream.ty == this.ty).collect();
    if candidates.is_empty() {
        return Err(cx.error("this stream is not a parameter of a geometry shader"));
    }
    for (stream, number) in &candidates {
        let is_chosen: Value = if candidates.len() == 1 { b.bool(true) } else { chosen.equals(b, *number) };
        cx.when(is_chosen, |cx| {
            call.arguments.iter().try_for_each(|vertex| cx.copy(&stream.vertex, vertex))?;
            let op = if call.arguments.is_empty() { Op::CutStream } else { Op::EmitStream };
            b.dx(op, b.context.void(), &[b.context.const_i8(*number as u8)]);
            Ok(())
        })?;
    }
    Ok(())
}

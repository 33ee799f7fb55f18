//! Geometry shaders and their output streams.

use dxil::Stage;
use dxil::program::limits::{MAX_GEOMETRY_INSTANCES, MAX_GEOMETRY_SCALARS};
use dxil::program::{GeometryProperties, InputPrimitive, PrimitiveTopology, StageProperties};
use dxil::signature::{STREAMS, SignaturePoint};

use super::builder::{EntryBuilder, Points};
use super::context::{Result, fail, require};
use super::description::{Binding, StageFunction};
use super::parameter::Parameter;
use super::tessellation::Patches;
use crate::builtins::{ObjectKind, Topology};
use crate::hir::{AttributeKind, Direction, Modifiers};
use crate::types::{Object, Type, TypeId};

const PRIMITIVES: [(Modifiers, &str, InputPrimitive); 5] = [
    (Modifiers::POINT, "point", InputPrimitive::Point),
    (Modifiers::LINE, "line", InputPrimitive::Line),
    (Modifiers::TRIANGLE, "triangle", InputPrimitive::Triangle),
    (Modifiers::LINEADJ, "lineadj", InputPrimitive::LineWithAdjacency),
    (Modifiers::TRIANGLEADJ, "triangleadj", InputPrimitive::TriangleWithAdjacency),
];

/// What the parameters so far say of the shader.
struct Parameters {
    input: InputPrimitive,
    patches: Patches,
    streams: Vec<PrimitiveTopology>,
}

pub(super) fn describe(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let attributes = builder.attributes;
    let vertex_limit = attributes.required(AttributeKind::MaxVertexCount, Stage::Geometry)?;
    let max_vertices = vertex_limit.number(0..=MAX_GEOMETRY_SCALARS)?;
    let instances = attributes.number(AttributeKind::Instance, 1..=MAX_GEOMETRY_INSTANCES)?.unwrap_or(1);

    let mut seen = Parameters { input: InputPrimitive::Undefined, patches: Patches::default(), streams: Vec::new() };
    let points = Points::input_only(SignaturePoint::GeometryIn);
    let main = builder.bind(builder.id, points, |builder, parameter| seen.bind(builder, parameter))?;
    let Parameters { input, streams, .. } = seen;

    let Some(&topology) = streams.first() else {
        return fail(attributes.span, "a geometry shader needs an output stream, such as `inout TriangleStream<T>`");
    };
    let are_points = streams.iter().all(|&topology| topology == PrimitiveTopology::PointList);
    require(streams.len() == 1 || are_points, attributes.span, "several streams must all be `PointStream`s")?;

    let outputs = builder.signatures.at(SignaturePoint::GeometryOut).iter().map(|output| &output.element);
    let scalars: u32 = outputs.map(|element| element.rows() * u32::from(element.columns)).sum();
    require(
        scalars * max_vertices <= MAX_GEOMETRY_SCALARS,
        vertex_limit.span,
        format_args!(
            "{max_vertices} vertices of {scalars} components exceed the limit of {MAX_GEOMETRY_SCALARS} components"
        ),
    )?;
    let stream_mask = (1 << streams.len()) - 1;
    Ok((StageProperties::Geometry(GeometryProperties { input, max_vertices, stream_mask, topology, instances }), main))
}

impl Parameters {
    /// Binds a stream, or the vertices of the input.
    fn bind<'a>(&mut self, builder: &mut EntryBuilder<'_, 'a>, parameter: &Parameter<'a>) -> Result<Option<Binding>> {
        let (binding, primitive) = match builder.cx.types().object(parameter.ty) {
            Some(Object { kind: ObjectKind::Stream(topology), element: Some(vertex), .. }) => {
                return self.bind_stream(builder, parameter, vertex, topology).map(Some);
            }
            Some(patch @ Object { kind: ObjectKind::InputPatch, .. }) => {
                let binding = self.patches.bind(builder, parameter, patch, SignaturePoint::GeometryVertexIn)?;
                (binding, InputPrimitive::Patch(patch.values[0] as u8))
            }
            _ => match PRIMITIVES.iter().find(|row| parameter.modifiers.contains(row.0)) {
                Some(&(_, keyword, primitive)) => (bind_vertices(builder, parameter, keyword, primitive)?, primitive),
                None => return Ok(None),
            },
        };
        let agrees = self.input == InputPrimitive::Undefined || self.input == primitive;
        require(agrees, parameter.span, "all inputs of a geometry shader must have the same kind of primitive")?;
        self.input = primitive;
        Ok(Some(binding))
    }

    fn bind_stream<'a>(
        &mut self,
        builder: &mut EntryBuilder<'_, 'a>,
        parameter: &Parameter<'a>,
        vertex: TypeId,
        topology: Topology,
    ) -> Result<Binding> {
        let number = self.streams.len() as u8;
        require(parameter.direction == Direction::InOut, parameter.span, "a stream must be `inout`")?;
        require(number < STREAMS, parameter.span, "a geometry shader has at most four streams")?;
        builder.signatures.stream = number;
        let vertex = builder.output(&parameter.element(vertex), SignaturePoint::GeometryOut)?;
        self.streams.push(match topology {
            Topology::Point => PrimitiveTopology::PointList,
            Topology::Line => PrimitiveTopology::LineStrip,
            Topology::Triangle => PrimitiveTopology::TriangleStrip,
        });
        Ok(Binding::Stream { number: number.into(), vertex })
    }
}

fn bind_vertices<'a>(
    builder: &mut EntryBuilder<'_, 'a>,
    parameter: &Parameter<'a>,
    keyword: &str,
    primitive: InputPrimitive,
) -> Result<Binding> {
    let count = primitive.vertex_count();
    match builder.cx.types().get(parameter.ty) {
        Type::Array(vertex, length) if length == Some(count) => {
            builder.input(&parameter.element(vertex), SignaturePoint::GeometryVertexIn).map(Binding::Array)
        }
        _ => fail(parameter.span, format!("a `{keyword}` input is an array of length {count}")),
    }
}

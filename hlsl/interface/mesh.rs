//! Mesh and amplification shaders. The validator checks the order of their calls and the size of their outputs.

use dxil::Stage;
use dxil::program::limits::MAX_MESH_OUTPUTS;
use dxil::program::{MeshProperties, MeshTopology, StageProperties};
use dxil::signature::SignaturePoint;

use super::builder::{EntryBuilder, Points};
use super::context::{Result, fail, require};
use super::description::{Binding, StageFunction};
use super::parameter::Parameter;
use crate::hir::{AttributeKind, Direction, Modifiers};
use crate::types::{Scalar, Type};

/// DXIL has no points, but DXC accepts the word.
const TOPOLOGIES: [(&str, MeshTopology); 3] =
    [("line", MeshTopology::Line), ("triangle", MeshTopology::Triangle), ("point", MeshTopology::Undefined)];

const ROLES: Modifiers =
    Modifiers::INDICES.union(Modifiers::VERTICES).union(Modifiers::PRIMITIVES).union(Modifiers::PAYLOAD);

pub(super) fn describe(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let threads = builder.attributes.threads(Stage::Mesh)?;
    let topology = builder.attributes.required(AttributeKind::OutputTopology, Stage::Mesh)?.choice(&TOPOLOGIES)?;
    let mut mesh = MeshProperties { threads, max_vertices: 0, max_primitives: 0, topology, payload_size: 0 };
    let mut seen = Modifiers::empty();
    let main = builder.bind(builder.id, Points::input_only(SignaturePoint::MeshIn), |builder, parameter| {
        let role = parameter.modifiers & ROLES;
        if role.is_empty() {
            return Ok(None);
        }
        require(!seen.intersects(role), parameter.span, "a mesh shader has only one parameter of this kind")?;
        seen |= role;
        if role != Modifiers::PAYLOAD {
            return bind_output(builder, parameter, role, &mut mesh).map(Some);
        }
        require(parameter.direction == Direction::In, parameter.span, "a `payload` must be `in`")?;
        let size = builder.cx.rules.mesh_payload_size(parameter.ty);
        mesh.payload_size = size.or_else(|message| fail(parameter.span, message))?;
        Ok(Some(Binding::MeshPayload))
    })?;
    Ok((StageProperties::Mesh(mesh), main))
}

fn bind_output<'a>(
    builder: &mut EntryBuilder<'_, 'a>,
    parameter: &Parameter<'a>,
    role: Modifiers,
    mesh: &mut MeshProperties,
) -> Result<Binding> {
    let types = builder.cx.types();
    let span = parameter.span;
    require(parameter.direction == Direction::Out, span, "`indices`, `vertices` and `primitives` must be `out`")?;
    let Type::Array(element, Some(count @ ..=MAX_MESH_OUTPUTS)) = types.get(parameter.ty) else {
        return fail(span, format!("an output of a mesh shader is an array of at most {MAX_MESH_OUTPUTS} elements"));
    };
    let (limit, point) = match role {
        Modifiers::VERTICES => (&mut mesh.max_vertices, SignaturePoint::MeshVertexOut),
        _ => (&mut mesh.max_primitives, SignaturePoint::MeshPrimitiveOut),
    };
    let known = std::mem::replace(limit, count);
    require(known == 0 || known == count, span, "`indices` and `primitives` must have the same length")?;
    if role != Modifiers::INDICES {
        return builder.output(&parameter.element(element), point).map(Binding::Array);
    }
    let corners = if mesh.topology == MeshTopology::Line { 2 } else { 3 };
    let fits = types.get(element) == Type::Vector(Scalar::U32, corners);
    require(fits, span, format_args!("the `indices` of this topology are `uint{corners}`"))?;
    Ok(Binding::MeshIndices)
}

pub(super) fn amplification(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let threads = builder.attributes.threads(Stage::Amplification)?;
    let main = builder.bind_plainly(Points::input_only(SignaturePoint::AmplificationIn))?;
    Ok((StageProperties::Amplification { threads, payload_size: 0 }, main))
}

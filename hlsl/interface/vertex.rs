//! Vertex shaders and their clip planes.

use dxil::program::{ComponentType, Interpolation, SemanticKind, SignatureElement, StageProperties};
use dxil::signature::SignaturePoint;

use super::builder::{EntryBuilder, Points};
use super::context::{Result, fail};
use super::description::{ClipPlane, StageFunction};
use super::misuse::Misuse;
use crate::hir::{AttributeArgument, AttributeKind};
use crate::types::{Type, TypeId, Types};

const MOST_PLANES: u32 = 6;

pub(super) fn describe(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let main = builder.bind_plainly(Points::both(SignaturePoint::VertexIn, SignaturePoint::VertexOut))?;
    Ok((StageProperties::Vertex, main))
}

/// `[clipplanes]` adds a clip distance for each plane, after the shader's own outputs.
pub(super) fn clip_planes(builder: &mut EntryBuilder) -> Result<Vec<ClipPlane>> {
    let Some(attribute) = builder.attributes.find(AttributeKind::ClipPlanes) else { return Ok(Vec::new()) };
    let program = builder.cx.program;
    let outputs = builder.signatures.at(SignaturePoint::VertexOut);
    if !outputs.iter().any(|output| output.element.kind == SemanticKind::Position) {
        return Err(builder.signatures.error(attribute.span, Misuse::ClipPlanesWithoutPosition));
    }
    let planes = attribute.arguments.iter().zip(0..).map(|(argument, index)| match *argument {
        AttributeArgument::Expr(plane)
            if index < MOST_PLANES && float_count(&program.types, program[plane].ty) == Some(4) =>
        {
            let element = builder.signatures.add(clip_distance(index), SignaturePoint::VertexOut, attribute.span)?;
            Ok(ClipPlane { plane, element })
        }
        _ => fail(attribute.span, "`[clipplanes]` takes up to six `float4` variables"),
    });
    planes.collect()
}

/// How many 32-bit floats a type holds; none if it holds anything else.
fn float_count(types: &Types, ty: TypeId) -> Option<u32> {
    match types.get(ty) {
        Type::Array(element, length) => float_count(types, element)?.checked_mul(length?),
        Type::Struct(_) => types.fields(ty).iter().map(|field| float_count(types, field.ty)).sum(),
        _ => types.numeric(ty).filter(|(scalar, _)| scalar.is_float() && scalar.bits() == 32).map(|(_, count)| count),
    }
}

fn clip_distance(index: u32) -> SignatureElement {
    SignatureElement {
        name: SemanticKind::ClipDistance.name().to_owned(),
        kind: SemanticKind::ClipDistance,
        indices: vec![index],
        component: ComponentType::F32,
        interpolation: Interpolation::Linear,
        columns: 1,
        ..SignatureElement::default()
    }
}

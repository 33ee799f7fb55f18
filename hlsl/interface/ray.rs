//! The ray-tracing stages, and the access qualifiers of their payloads.

use dxil::Stage;
use dxil::program::StageProperties;

use super::builder::EntryBuilder;
use super::context::{Context, Result, fail, require};
use super::description::StageFunction;
use super::misuse::Misuse;
use super::parameter::Parameter;
use crate::Diagnostic;
use crate::hir::{AttributeKind, Direction, PayloadStage, Program};
use crate::types::{Field, Type, TypeId, Types};

pub(super) fn describe(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let EntryBuilder { id, stage, attributes, .. } = *builder;
    let cx = &mut *builder.cx;
    let function = &cx.program[id];
    let parameters: Vec<_> = Parameter::all(cx.program, id).collect();
    let (count, expected) = match stage {
        Stage::AnyHit | Stage::ClosestHit => (2, "a payload and the hit's attributes"),
        Stage::Miss => (1, "a payload alone"),
        Stage::Callable => (1, "one parameter"),
        _ => (0, "no parameters"),
    };
    let name = stage.name();
    require(
        cx.types().get(function.result) == Type::Void,
        function.span,
        format_args!("{name} shaders return `void`"),
    )?;
    require(parameters.len() == count, function.span, format_args!("{name} shaders take {expected}"))?;

    let size_of = |index: usize, direction| parameters.get(index).map_or(Ok(0), |it| record_size(cx, it, direction));
    let payload_size = size_of(0, Direction::InOut)?;
    let attribute_size = size_of(1, Direction::In)?;
    if let Some(payload) = parameters.first().filter(|_| stage != Stage::Callable && cx.target.payload_qualifiers) {
        require(is_payload(cx.types(), payload.ty), payload.span, Misuse::UnmarkedPayload)?;
    }
    if let Some(attribute) = attributes.find(AttributeKind::RootSignature) {
        let message = "a ray-tracing shader takes its root signatures from subobjects, not from an attribute";
        return fail(attribute.span, message);
    }
    cx.rules.check_convention(id)?;
    parameters.iter().for_each(|parameter| check_qualifiers(cx, parameter.ty));

    let properties = match stage {
        Stage::AnyHit => StageProperties::AnyHit { payload_size, attribute_size },
        Stage::ClosestHit => StageProperties::ClosestHit { payload_size, attribute_size },
        Stage::Miss => StageProperties::Miss { payload_size },
        Stage::Callable => StageProperties::Callable { parameter_size: payload_size },
        Stage::Intersection => StageProperties::Intersection,
        _ => StageProperties::RayGeneration,
    };
    Ok((properties, StageFunction { id, stage, result: None, parameters: Vec::new() }))
}

/// Checks a payload or the attributes of a hit, and gives its size.
fn record_size(cx: &Context, parameter: &Parameter, direction: Direction) -> Result<u32> {
    let Parameter { name, span, ty, .. } = *parameter;
    let types = cx.types();
    let keyword = if direction == Direction::In { "in" } else { "inout" };
    require(parameter.direction == direction, span, format_args!("`{name}` must be `{keyword}`"))?;
    let is_data = matches!(types.get(ty), Type::Struct(_)) && !types.holds_objects(ty);
    require(is_data, span, format_args!("`{name}` must be a struct without objects"))?;
    let is_short = !has_long_vector(types, ty);
    require(is_short, span, format_args!("`{name}` cannot hold a vector of more than four components"))?;
    let size = cx.size_of(ty);
    require(size > 0, span, format_args!("`{name}` cannot be empty"))?;
    Ok(size)
}

fn has_long_vector(types: &Types, ty: TypeId) -> bool {
    let ty = types.without_arrays(ty);
    matches!(types.get(ty), Type::Vector(_, 5..)) || types.fields(ty).iter().any(|it| has_long_vector(types, it.ty))
}

fn is_payload(types: &Types, ty: TypeId) -> bool {
    types.has_attribute(ty, AttributeKind::RayPayload)
}

/// Checks the `[raypayload]` structs in a type that the container is certain to describe.
pub(super) fn check_qualifiers(cx: &mut Context, ty: TypeId) {
    if !cx.target.payload_qualifiers {
        return;
    }
    let ty = cx.types().without_arrays(ty);
    let is_marked = is_payload(cx.types(), ty);
    for field in cx.types().fields(ty) {
        if is_marked && let Err(error) = payload_access(cx.program, field) {
            cx.report(*error);
        }
        check_qualifiers(cx, field.ty);
    }
}

/// The `read` and `write` qualifiers of a field of a `[raypayload]`, as DXIL records them: four bits for each stage.
pub fn payload_access(program: &Program, field: &Field) -> Result<u32> {
    const READ: u32 = 1;
    const WRITE: u32 = 2;
    let name = &program.names[field.name];
    let access = field.payload_access;
    if is_payload(&program.types, field.ty) {
        let message = format_args!("`{name}` is a payload itself, so it cannot have access qualifiers");
        require(!access.is_qualified, field.span, message)?;
    } else if !access.is_qualified && !field.is_base {
        let message = format!("`{name}` is in a `[raypayload]`, so it needs `read` and `write` qualifiers");
        return Err(Diagnostic::error(field.span, message).into());
    }
    let bits = |stages: PayloadStage, bit: u32| stages.iter().map(|stage| bit << (4 * stage.index())).sum::<u32>();
    Ok(bits(access.read, READ) | bits(access.write, WRITE))
}

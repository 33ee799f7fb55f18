//! The ray-tracing stages, and the access qualifiers of their payloads.

use dxil::Stage;
use dxil::program::{PayloadAccess, StageProperties};
use hlsl::hir::{Direction, Expr, ExprId, ExprKind, FunctionId, PayloadStage};
use hlsl::layout::Packing;
use hlsl::types::{Field, Type, TypeId};
use hlsl::{Diagnostic, Group};

use super::attributes::Attributes;
use super::entry::{Parameter, parameters};
use super::{Codegen, Result, fail, function, require};
use crate::ffi::Linkage;
use crate::lower::record::Form;
use crate::lower::value::holds_objects;

const UNMARKED: &str = "with payload qualifiers, a payload's struct needs `[raypayload]`";

pub fn emit(cx: &mut Codegen, id: FunctionId, stage: Stage, name: &str) -> Result<StageProperties> {
    let (declared, parameters, kind) = (&cx.program[id], parameters(cx, id), stage.name());
    let (count, expected) = match stage {
        Stage::AnyHit | Stage::ClosestHit => (2, "a payload and the hit's attributes"),
        Stage::Miss => (1, "a payload alone"),
        Stage::Callable => (1, "one parameter"),
        _ => (0, "no parameters"),
    };
    require(cx.types.get(declared.result) == Type::Void, declared.span, format_args!("{kind} shaders return `void`"))?;
    require(parameters.len() == count, declared.span, format_args!("{kind} shaders take {expected}"))?;
    let mut sizes = [0; 2];
    for ((parameter, size), direction) in parameters.iter().zip(&mut sizes).zip([Direction::InOut, Direction::In]) {
        *size = record_size(cx, parameter, direction)?;
    }
    if let Some(payload) = parameters.first().filter(|_| stage != Stage::Callable && cx.settings.payload_qualifiers) {
        require(is_payload(cx, payload.ty), payload.span, UNMARKED)?;
    }
    if let Some(attribute) = Attributes::of(cx, declared).find("RootSignature") {
        return fail(
            attribute.span,
            "a ray-tracing shader takes its root signatures from subobjects, not from an attribute",
        );
    }
    let function = function::declare(cx, id, name, Linkage::External)?;
    function::define(cx, function, id)?;
    let [payload_size, attribute_size] = sizes;
    Ok(match stage {
        Stage::AnyHit => StageProperties::AnyHit { payload_size, attribute_size },
        Stage::ClosestHit => StageProperties::ClosestHit { payload_size, attribute_size },
        Stage::Miss => StageProperties::Miss { payload_size },
        Stage::Callable => StageProperties::Callable { parameter_size: payload_size },
        Stage::Intersection => StageProperties::Intersection,
        _ => StageProperties::RayGeneration,
    })
}

/// Checks the payload of a ray that is traced. Like DXC, this looks only at an entry point's own variables.
pub fn check_traced_payload(cx: &Codegen, payload: ExprId) -> Result<()> {
    let Expr { ref kind, ty, span } = cx.program[payload];
    match (kind, &cx.frames[..]) {
        (ExprKind::Local(local), [entry])
            if cx.settings.payload_qualifiers && cx.stage.current().is_ray() && !is_payload(cx, ty) =>
        {
            let declared = cx.program[entry.function].locals[local.0 as usize].span;
            Err(Diagnostic::error(declared, UNMARKED).with_label(span, "used as a payload here").into())
        }
        _ => Ok(()),
    }
}

fn record_size(cx: &Codegen, parameter: &Parameter, direction: Direction) -> Result<u32> {
    let Parameter { name, span, ty, .. } = *parameter;
    let keyword = if direction == Direction::In { "in" } else { "inout" };
    require(parameter.direction == direction, span, format_args!("`{name}` must be `{keyword}`"))?;
    let is_data = matches!(cx.types.get(ty), Type::Struct(_)) && !holds_objects(cx.types, ty);
    require(is_data, span, format_args!("`{name}` must be a struct without objects"))?;
    require(
        !function::has_long_vector(cx, ty),
        span,
        format_args!("`{name}` cannot hold a vector of more than four components"),
    )?;
    let size = cx.layouts.size(cx.types, ty, Packing::Natural);
    require(size > 0, span, format_args!("`{name}` cannot be empty"))?;
    Ok(size)
}

/// The qualifiers of the `[raypayload]` structs that the module uses.
pub fn payloads(cx: &mut Codegen) -> Vec<PayloadAccess> {
    let used = cx.record_types.iter().filter(|((_, form), _)| *form == Form::Vectors);
    let mut used: Vec<_> =
        used.map(|(&(ty, _), &lowered)| (ty, lowered)).filter(|&(ty, _)| is_payload(cx, ty)).collect();
    used.sort_by_key(|&(ty, _)| ty);
    if !cx.settings.payload_qualifiers {
        if let Some(Type::Struct(first)) = used.first().map(|&(ty, _)| cx.types.get(ty)) {
            let message =
                "payload qualifiers are ignored; they need lib_6_7, or lib_6_6 and -enable-payload-qualifiers";
            cx.report(Diagnostic::warning(
                Group::PayloadAccessQualifier,
                cx.types.structs[first.0 as usize].span,
                message,
            ));
        }
        return Vec::new();
    }
    let describe = |(ty, lowered): (TypeId, crate::ffi::Type)| PayloadAccess {
        type_name: lowered.name().unwrap_or_default().to_owned(),
        fields: cx.types.fields(ty).iter().map(|field| access_bits(cx, field)).collect(),
    };
    used.into_iter().map(describe).collect()
}

fn is_payload(cx: &Codegen, ty: TypeId) -> bool {
    Attributes::of_type(cx, ty).has("raypayload")
}

fn access_bits(cx: &mut Codegen, field: &Field) -> u32 {
    let name = cx.name(field.name);
    let problem = match (is_payload(cx, field.ty), !field.payload_access.is_qualified) {
        (true, false) => Some("is a payload itself, so it cannot have access qualifiers"),
        (false, true) if !field.is_base => Some("is in a `[raypayload]`, so it needs `read` and `write` qualifiers"),
        _ => None,
    };
    if let Some(problem) = problem {
        cx.report(Diagnostic::error(field.span, format!("`{name}` {problem}")));
    }
    let access = field.payload_access;
    let bits = |stages: PayloadStage, bit: u32| stages.iter().map(|stage| bit << (4 * stage.index())).sum::<u32>();
    bits(access.read, 1) | bits(access.write, 2)
}

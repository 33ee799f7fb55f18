//! The state subobjects that a ray-tracing library declares as globals.

use dxil::program::{HitGroupKind, Subobject, SubobjectKind as Described};
use dxil::root_signature::Scope;

use super::context::{Context, Result, fail, require};
use crate::builtins::{ObjectKind, SubobjectKind};
use crate::hir::{ExprId, ExprKind, Global, GlobalKind, Literal};

pub(super) fn all(cx: &mut Context) -> Result<Vec<Subobject>> {
    let globals = cx.program.globals.iter().filter(|global| global.kind == GlobalKind::Subobject);
    globals.map(|global| Ok(Subobject { name: cx.name(global.name).to_owned(), kind: describe(cx, global)? })).collect()
}

fn describe(cx: &Context, global: &Global) -> Result<Described> {
    let program = cx.program;
    let Some(ObjectKind::Subobject(kind)) = program.types.object(global.ty).map(|object| object.kind) else {
        return fail(global.span, "subobjects cannot form an array");
    };
    let values = match global.init.map(|init| &program[init].kind) {
        Some(ExprKind::List(values)) if values.len() == kind.fields().len() => values,
        _ => return fail(global.span, format!("this subobject needs a list of {} values", kind.fields().len())),
    };
    let text = |index: usize| string(cx, values[index]);
    let name = |index: usize| {
        let text = text(index)?;
        require(!text.is_empty(), program[values[index]].span, "this string cannot be empty").map(|()| text)
    };
    Ok(match kind {
        SubobjectKind::GlobalRootSignature | SubobjectKind::LocalRootSignature => {
            let local = kind == SubobjectKind::LocalRootSignature;
            let scope = if local { Scope::Local } else { Scope::Global };
            let text = name(0)?;
            let serialized = cx.root_signature(&text, program[values[0]].span, scope)?;
            Described::RootSignature { local, serialized, text }
        }
        SubobjectKind::ExportsAssociation => {
            let exports = text(1)?.split(';').filter(|name| !name.is_empty()).map(str::to_owned).collect();
            Described::Association { subobject: name(0)?, exports }
        }
        SubobjectKind::TriangleHitGroup | SubobjectKind::ProceduralHitGroup => {
            let (kind, intersection) = match kind {
                SubobjectKind::TriangleHitGroup => (HitGroupKind::Triangle, String::new()),
                _ => (HitGroupKind::ProceduralPrimitive, name(2)?),
            };
            Described::HitGroup { kind, any_hit: text(0)?, closest_hit: text(1)?, intersection }
        }
        SubobjectKind::StateObjectConfig => Described::StateObjectConfig { flags: number(cx, values[0])? },
        SubobjectKind::ShaderConfig => Described::ShaderConfig {
            max_payload_size: number(cx, values[0])?,
            max_attribute_size: number(cx, values[1])?,
        },
        SubobjectKind::PipelineConfig | SubobjectKind::PipelineConfig1 => Described::PipelineConfig {
            max_recursion_depth: number(cx, values[0])?,
            flags: values.get(1).map(|&flags| number(cx, flags)).transpose()?,
        },
    })
}

/// The checker has folded each value of a subobject's list.
fn string(cx: &Context, id: ExprId) -> Result<String> {
    match &cx.program[id].kind {
        ExprKind::String(text) => Ok(text.to_string()),
        _ => fail(cx.program[id].span, "this must be a constant string"),
    }
}

fn number(cx: &Context, id: ExprId) -> Result<u32> {
    match cx.program[id].kind {
        ExprKind::Literal(Literal::Int(value)) => Ok(value as u32),
        _ => fail(cx.program[id].span, "this must be a constant integer"),
    }
}

//! The state subobjects that a ray-tracing library declares as globals.

use dxil::program::{HitGroupKind, Subobject, SubobjectKind as Described};
use dxil::root_signature::Scope;
use hlsl::builtins::{ObjectKind, SubobjectKind};
use hlsl::hir::{ExprId, ExprKind, Global, GlobalKind};
use hlsl::types::Scalar;

use super::entry::{compile_root_signature, object_of};
use super::{Codegen, Result, fail, require};
use crate::ffi::Linkage;

pub fn all(cx: &mut Codegen) -> Result<Vec<Subobject>> {
    let globals: Vec<_> = cx.program.globals.iter().filter(|global| global.kind == GlobalKind::Subobject).collect();
    if globals.is_empty() {
        return Ok(vec![]);
    }
    // Their numbers are constant expressions, which are evaluated by emitting them.
    let scratch = cx.module.add_function("subobjects", cx.b.context.void().function(&[]), Linkage::Internal);
    cx.begin_function(scratch, &[], false)?;
    let describe =
        |global: &Global| Ok(Subobject { name: cx.name(global.name).to_owned(), kind: describe(cx, global)? });
    let subobjects = globals.into_iter().map(describe).collect::<Result<_>>()?;
    cx.end_function();
    scratch.as_value().erase();
    Ok(subobjects)
}

fn describe(cx: &mut Codegen, global: &Global) -> Result<Described> {
    let program = cx.program;
    let Some(ObjectKind::Subobject(kind)) = object_of(cx, global.ty).map(|object| object.kind) else {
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
            let (local, text) = (kind == SubobjectKind::LocalRootSignature, name(0)?);
            let scope = if local { Scope::Local } else { Scope::Global };
            let serialized = compile_root_signature(cx, &text, scope, program[values[0]].span)?;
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

fn string(cx: &Codegen, id: ExprId) -> Result<String> {
    match cx.program[id].kind {
        ExprKind::String(ref text) => Ok(text.to_string()),
        ExprKind::Convert(inner) => string(cx, inner),
        ExprKind::Global(global) if let Some(init) = cx.program[global].init.filter(|&init| init < id) => {
            string(cx, init)
        }
        _ => fail(cx.program[id].span, "this must be a constant string"),
    }
}

fn number(cx: &mut Codegen, id: ExprId) -> Result<u32> {
    let expr = &cx.program[id];
    let value = match cx.types.numeric(expr.ty) {
        Some((scalar, 1)) => cx.b.convert(cx.scalar(id)?, scalar, Scalar::U32).as_int(),
        _ => None,
    };
    value.map_or_else(|| fail(expr.span, "this must be a constant integer"), |value| Ok(value as u32))
}

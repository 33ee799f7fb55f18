//! Libraries: which functions they export, and under which names.

use hlsl::hir::{Function, FunctionId, GlobalKind, Modifiers};
use hlsl::{Diagnostic, Group};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attributes;
use super::{Codegen, Result, entry, function, mangle, ray, subobject};
use crate::ffi::Linkage;
use crate::ir::Exports;
use crate::lower::value::holds_objects;

/// A function under one of its exported names.
struct Export {
    id: FunctionId,
    stage: Option<dxil::Stage>,
    symbol: String,
}

pub fn emit(cx: &mut Codegen<'_>, program: &mut dxil::Program) -> Result<()> {
    program.subobjects = subobject::all(cx)?;
    let mut exports = exports(cx)?;
    // DXC lists the shaders that have signatures last.
    exports.sort_by_key(|export| export.stage.is_some_and(|stage| !stage.is_ray()));
    for Export { id, stage, symbol } in exports {
        if let Some(stage) = stage {
            program.entries.extend(recovering(cx, |cx| entry::emit(cx, id, stage, &symbol)));
        } else {
            check_static_resources(cx, id);
            recovering(cx, |cx| function::add(cx, id, &symbol, Linkage::External));
        }
    }
    while let Some((id, function)) = cx.stage.functions.pending.pop_front() {
        recovering(cx, |cx| function::define(cx, function, id));
    }
    program.payloads = ray::payloads(cx);
    Ok(())
}

/// Emits one function. After an error in it, the others can still be searched for more.
fn recovering<'a, T>(cx: &mut Codegen<'a>, emit: impl FnOnce(&mut Codegen<'a>) -> Result<T>) -> Option<T> {
    let error = match emit(cx) {
        Ok(result) => return Some(result),
        Err(error) => error,
    };
    cx.report(*error);
    for frame in std::mem::take(&mut cx.frames) {
        cx.is_being_inlined[frame.function.0 as usize] = false;
    }
    (cx.scope, cx.stage.shader) = Default::default();
    None
}

/// An exported function cannot see what another has put in a static resource.
fn check_static_resources(cx: &mut Codegen, id: FunctionId) {
    for global in cx.effects.of_function(id).globals.iter().map(|&global| &cx.program[global]) {
        let is_variable = global.kind == GlobalKind::Static && !global.modifiers.contains(Modifiers::CONST);
        if is_variable && holds_objects(cx.types, global.ty) {
            let error =
                Diagnostic::error(global.span, "a static resource that an exported function uses must be `const`");
            cx.report(error.with_label(cx.program[id].span, "the exported function"));
        }
    }
}

fn exports(cx: &mut Codegen) -> Result<Vec<Export>> {
    let (program, settings) = (cx.program, cx.settings);
    let mut requested = Exports::parse(&settings.exports).map_err(|message| cx.error(message))?;
    let patch_functions: Vec<_> = (program.functions.iter())
        .filter_map(|function| Attributes::of(cx, function).find("patchconstantfunc")?.string().ok())
        .collect();
    let (mut exports, mut spans) = (vec![], FxHashMap::default());
    let mut repeated = FxHashSet::default();
    for (id, function) in (0..).map(FunctionId).zip(&program.functions).filter(|(_, it)| it.body.is_some()) {
        let (attributes, name) = (Attributes::of(cx, function), cx.name(function.name));
        let stage = attributes.stage()?.map(|(stage, _)| stage);
        if stage.is_none() {
            attributes.warn_without_stage(cx);
            if settings.export_shaders_only || patch_functions.contains(&name) {
                continue;
            }
        }
        let is_exported = stage.is_some() || function.modifiers.contains(Modifiers::EXPORT);
        let names = match &mut requested {
            Some(requested) if is_exported || has_linkage(function) => {
                requested.names_of(name, &mangle::function(program, id, name))
            }
            None if is_exported || exports_by_default(cx) && has_linkage(function) && can_export(cx, id) => {
                vec![name.to_owned()]
            }
            _ => vec![],
        };
        for name in names {
            let symbol =
                if stage.is_none_or(dxil::Stage::is_ray) { mangle::function(program, id, &name) } else { name.clone() };
            let key = if stage.is_some() { name.clone() } else { symbol.clone() };
            if let Some(other) = spans.insert(key, function.span) {
                let error = Diagnostic::error(function.span, format!("two functions are exported as `{name}`"));
                // Once for each name, so that a macro which repeats one does not crowd out other errors.
                if repeated.insert(name) {
                    cx.report(error.with_label(other, "the other is here"));
                }
                continue;
            }
            exports.push(Export { id, stage, symbol });
            // Given by name, a shader with signatures is also exported as the plain function that it is.
            if requested.is_some()
                && !settings.export_shaders_only
                && stage.is_some_and(|stage| !stage.is_ray())
                && function::has_convention(cx, id)
            {
                exports.push(Export { id, stage: None, symbol: mangle::function(program, id, &name) });
            }
        }
    }
    match requested.as_ref().and_then(Exports::unused) {
        Some(name) => Err(cx.error(format!("-exports names `{name}`, which is not a function that can be exported"))),
        None => Ok(exports),
    }
}

fn exports_by_default(cx: &Codegen) -> bool {
    cx.settings.external_linkage.unwrap_or(cx.model.is_offline())
}

/// In a library for the linker alone, DXC lets functions take any object. Here only resources can be passed.
fn can_export(cx: &mut Codegen, id: FunctionId) -> bool {
    let stays_internal = cx.model.is_offline() && !function::has_convention(cx, id);
    if stays_internal {
        let function = &cx.program[id];
        let message = format!(
            "`{}` is not exported, since it takes or returns an object that is no resource",
            cx.name(function.name)
        );
        cx.report(Diagnostic::warning(Group::UnexportedFunction, function.span, message));
    }
    !stays_internal
}

/// Whether C++ would let other translation units see the function's definition.
fn has_linkage(function: &Function) -> bool {
    let scopes = &function.scope.segments;
    !function.modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
        && function.this.is_none()
        && function.template_arguments.is_empty()
        && scopes.iter().all(|scope| scope.name.is_some() && scope.template_arguments.is_empty())
}

//! Libraries: which functions they export, and under which names.

use dxil::Stage;
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attributes;
use super::context::{Context, Result, fail};
use super::description::Export;
use super::entry;
use super::exports::Exports;
use super::mangle::mangled_name;
use crate::hir::{AttributeKind, Function, FunctionId, Modifiers};
use crate::{Diagnostic, Group, Span};

/// A function under one of its exported names.
struct Chosen {
    id: FunctionId,
    /// None for a plain function.
    stage: Option<Stage>,
    symbol: String,
}

/// The names that have been given out.
#[derive(Default)]
struct Names {
    owners: FxHashMap<String, Span>,
    repeated: FxHashSet<String>,
}

/// All that the library exports, without those that have mistakes.
pub(super) fn exports(cx: &mut Context) -> Result<Vec<Export>> {
    let mut chosen = choose(cx)?;
    // DXC lists the shaders that have signatures last.
    chosen.sort_by_key(|export| has_signatures(export.stage));
    Ok(chosen.into_iter().filter_map(|export| cx.recover(|cx| describe(cx, export))).collect())
}

/// A ray-tracing shader has none, and is named and called as a plain function is.
fn has_signatures(stage: Option<Stage>) -> bool {
    stage.is_some_and(|stage| !stage.is_ray())
}

fn describe(cx: &mut Context, Chosen { id, stage, symbol }: Chosen) -> Result<Export> {
    if let Some(stage) = stage {
        return Ok(Export::Entry(Box::new(entry::describe(cx, id, stage, &symbol)?)));
    }
    check_static_resources(cx, id);
    cx.rules.check_convention(id)?;
    Ok(Export::Function { id, symbol })
}

/// An exported function cannot see what another has put in a static resource.
fn check_static_resources(cx: &mut Context, id: FunctionId) {
    for global in cx.rules.calls.static_resources(id) {
        let message = "a static resource that an exported function uses must be `const`";
        let error = Diagnostic::error(cx.program[global].span, message);
        cx.report(error.with_label(cx.program[id].span, "the exported function"));
    }
}

fn choose(cx: &mut Context) -> Result<Vec<Chosen>> {
    let Context { program, target, .. } = *cx;
    let mut requested = Exports::parse(target.exports).or_else(|message| fail(Span::default(), message))?;
    let patch_functions: FxHashSet<&str> = (program.functions.iter())
        .filter_map(|function| Attributes::of(function).find(AttributeKind::PatchConstantFunc)?.string().ok())
        .collect();
    let mut chosen = Vec::new();
    let mut names = Names::default();
    for (id, function) in (0..).map(FunctionId).zip(&program.functions).filter(|(_, it)| it.body.is_some()) {
        let attributes = Attributes::of(function);
        let stage = attributes.stage()?.map(|(stage, _)| stage);
        if stage.is_none() {
            attributes.warn_without_stage(cx);
            if target.export_shaders_only || patch_functions.contains(cx.name(function.name)) {
                continue;
            }
        }
        // Given by name, a shader with signatures is also exported as the plain function that it is.
        let is_function_too = requested.is_some()
            && !target.export_shaders_only
            && has_signatures(stage)
            && cx.rules.check_convention(id).is_ok();
        for name in exported_names(cx, id, stage, requested.as_mut()) {
            let mangled = || mangled_name(program, id, &name);
            let symbol = if has_signatures(stage) { name.clone() } else { mangled() };
            // Plain functions can be overloaded, but the runtime finds a shader by its name alone.
            let key = if stage.is_some() { &name } else { &symbol };
            if names.claim(cx, key, &name, function.span) {
                chosen.push(Chosen { id, stage, symbol });
                chosen.extend(is_function_too.then(|| Chosen { id, stage: None, symbol: mangled() }));
            }
        }
    }
    if let Some(name) = requested.as_ref().and_then(Exports::unused) {
        return fail(Span::default(), format!("-exports names `{name}`, which is not a function that can be exported"));
    }
    Ok(chosen)
}

impl Names {
    /// Whether `key` is still free for the function at `span`. Otherwise that is reported.
    fn claim(&mut self, cx: &mut Context, key: &str, name: &str, span: Span) -> bool {
        let Some(other) = self.owners.insert(key.to_owned(), span) else { return true };
        // Once for each name, so that a macro which repeats one does not crowd out other errors.
        if self.repeated.insert(name.to_owned()) {
            let error = Diagnostic::error(span, format!("two functions are exported as `{name}`"));
            cx.report(error.with_label(other, "the other is here"));
        }
        false
    }
}

/// The plain names under which a function is exported.
fn exported_names(
    cx: &mut Context,
    id: FunctionId,
    stage: Option<Stage>,
    requested: Option<&mut Exports>,
) -> Vec<String> {
    let function = &cx.program[id];
    let name = cx.name(function.name);
    let is_marked = stage.is_some() || function.modifiers.contains(Modifiers::EXPORT);
    if !is_marked && !has_linkage(function) {
        return Vec::new();
    }
    match requested {
        Some(requested) => requested.names_of(name, &mangled_name(cx.program, id, name)),
        None if is_marked || is_exported_by_default(cx, id) => vec![name.to_owned()],
        None => Vec::new(),
    }
}

fn is_exported_by_default(cx: &mut Context, id: FunctionId) -> bool {
    let is_for_linker = cx.target.model.is_offline();
    if !cx.target.external_linkage.unwrap_or(is_for_linker) {
        return false;
    }
    // In a library for the linker alone, DXC lets functions take any object. Here only resources can be passed.
    if is_for_linker && cx.rules.check_convention(id).is_err() {
        let function = &cx.program[id];
        let name = cx.name(function.name);
        let message = format!("`{name}` is not exported, since it takes or returns an object that is no resource");
        cx.report(Diagnostic::warning(Group::UnexportedFunction, function.span, message));
        return false;
    }
    true
}

/// Whether C++ would let other translation units see the function's definition.
fn has_linkage(function: &Function) -> bool {
    let scopes = &function.scope.segments;
    !function.modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
        && function.this.is_none()
        && function.template_arguments.is_empty()
        && scopes.iter().all(|scope| scope.name.is_some() && scope.template_arguments.is_empty())
}

//! Emits all that the interface lists: one entry point, or the exports of a library.

use dxil::program::{Entry, StageProperties};
use hlsl::hir::FunctionId;
use hlsl::interface::{EntryPoint, Export, Interface, PatchConstants};
use rustc_hash::FxHashMap;

use super::shader::Shader;
use super::{entry, function, ray, shared_payload};
use crate::ffi::Linkage;
use crate::lower::{Codegen, Result};

/// The names of the patch constant functions in the module, by the function and the elements that it reads.
type PatchFunctions<'a> = FxHashMap<(FunctionId, &'a [u32]), String>;

/// After an error, which is reported, the result is incomplete.
pub fn emit<'a>(cx: &mut Codegen<'a>, interface: &'a Interface) -> dxil::Program {
    let validator = cx.settings.validator.unwrap_or(cx.model.default_validator());
    let mut program = dxil::Program::new(cx.model, validator, cx.settings.module);
    program.subobjects = interface.subobjects.clone();
    if recovering(cx, shared_payload::bind_all).is_none() {
        return program;
    }

    let mut patch_functions = PatchFunctions::default();
    for export in &interface.exports {
        match export {
            Export::Entry(entry) => {
                program.entries.extend(recovering(cx, |cx| emit_entry(cx, entry, &mut patch_functions)));
            }
            Export::Function { id, symbol } => drop(function::add(cx, *id, symbol, Linkage::External)),
        }
    }
    while let Some((id, function)) = cx.functions.pending.pop_front() {
        recovering(cx, |cx| function::define(cx, function, id));
    }
    if cx.model.is_library() {
        program.payloads = ray::payloads(cx);
    }
    program
}

/// Emits one export. After an error in it, the others can still be searched for more.
fn recovering<'a, T>(cx: &mut Codegen<'a>, emit: impl FnOnce(&mut Codegen<'a>) -> Result<T>) -> Option<T> {
    let result = emit(cx).map_err(|error| cx.report(*error));
    for frame in std::mem::take(&mut cx.frames) {
        cx.is_being_inlined[frame.function.0 as usize] = false;
    }
    cx.scope = None;
    cx.shader = None;
    result.ok()
}

fn emit_entry<'a>(
    cx: &mut Codegen<'a>,
    entry: &'a EntryPoint,
    patch_functions: &mut PatchFunctions<'a>,
) -> Result<Entry> {
    let mut description = entry.description.clone();
    let main = &entry.main;
    cx.locations.entry = cx.program[main.id].span;
    cx.locations.elements = entry.element_spans.clone();
    if main.stage.is_ray() {
        cx.shader = Some(Shader::new(entry, main));
        let function = function::declare(cx, main.id, &description.function, Linkage::External);
        function::define(cx, function, main.id)?;
    } else {
        entry::emit(cx, entry, main, &description.function)?;
    }
    if let (Some(patch), StageProperties::Hull(hull)) = (&entry.patch_constants, &mut description.properties) {
        hull.patch_constant_function =
            emit_patch_function(cx, entry, patch, &hull.patch_constant_function, patch_functions)?;
    }
    Ok(description)
}

/// Gives the name that the function has in the module. Hull shaders share it if it reads the same elements for them.
fn emit_patch_function<'a>(
    cx: &mut Codegen<'a>,
    entry: &'a EntryPoint,
    patch: &'a PatchConstants,
    name: &str,
    emitted: &mut PatchFunctions<'a>,
) -> Result<String> {
    let function = entry::emit(cx, entry, &patch.function, name)?;
    let key = (patch.function.id, &patch.reads[..]);
    if let Some(shared) = emitted.get(&key) {
        function.as_value().erase();
        return Ok(shared.clone());
    }
    let name = function.name().to_owned();
    emitted.insert(key, name.clone());
    Ok(name)
}

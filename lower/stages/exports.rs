//! Emits all that the interface lists: one entry point, or the exports of a library.

use dxil::program::{Entry, StageProperties};
use hlsl::Span;
use hlsl::hir::FunctionId;
use hlsl::interface::{EntryPoint, Export, Interface, PatchConstants, StageFunction};
use rustc_hash::FxHashMap;

use super::{entry, function, ray, shared_payload};
use crate::ffi::{Function, Linkage};
use crate::lower::context::Context;
use crate::lower::function_builder::{FunctionBuilder, ModuleState};
use crate::lower::shader::Shader;

/// After an error, which is reported, the result is incomplete.
pub fn emit<'a>(context: &'a Context<'a>, module: &mut ModuleState<'a>, interface: &'a Interface) -> dxil::Program {
    let Context { settings, model, .. } = *context;
    let mut program =
        dxil::Program::new(model, settings.validator.unwrap_or(model.default_validator()), settings.module);
    program.subobjects = interface.subobjects.clone();
    if FunctionBuilder::run(context, module, None, Span::default(), shared_payload::bind_all).is_none() {
        return program;
    }

    let mut entries = Entries { context, patch_functions: FxHashMap::default() };
    for export in &interface.exports {
        match export {
            Export::Entry(entry) => program.entries.extend(entries.emit(module, entry)),
            Export::Function { id, symbol } => drop(function::add(context, module, *id, symbol, Linkage::External)),
        }
    }
    while let Some((id, function)) = module.pending_functions.pop_front() {
        FunctionBuilder::run(context, module, None, context.program[id].span, |cx| function::define(cx, function, id));
    }
    if model.is_library() {
        program.payloads = ray::payloads(context, module);
    }
    program
}

struct Entries<'a> {
    context: &'a Context<'a>,
    /// The names of the patch constant functions in the module, by the function and the elements that it reads.
    patch_functions: FxHashMap<(FunctionId, &'a [u32]), String>,
}

impl<'a> Entries<'a> {
    fn emit(&mut self, module: &mut ModuleState<'a>, entry: &'a EntryPoint) -> Option<Entry> {
        let mut description = entry.description.clone();
        module.locations.entry = self.context.program[entry.main.id].span;
        module.locations.elements = entry.element_spans.clone();
        self.emit_function(module, entry, &entry.main, &description.function)?;
        if let (Some(patch), StageProperties::Hull(hull)) = (&entry.patch_constants, &mut description.properties) {
            let function = self.emit_function(module, entry, &patch.function, &hull.patch_constant_function)?;
            hull.patch_constant_function = self.share(patch, function);
        }
        Some(description)
    }

    fn emit_function(
        &self,
        module: &mut ModuleState<'a>,
        entry: &'a EntryPoint,
        source: &'a StageFunction,
        name: &str,
    ) -> Option<Function<'a>> {
        let span = self.context.program[source.id].span;
        FunctionBuilder::run(self.context, module, Some(Shader::new(entry, source)), span, |cx| {
            if !source.stage.is_ray() {
                return entry::emit(cx, entry, source, name);
            }
            let function = function::declare(cx, source.id, name, Linkage::External);
            function::define(cx, function, source.id).map(|()| function)
        })
    }

    /// The name of a patch constant function in the module. Hull shaders share one if it reads the same elements for
    /// them.
    fn share(&mut self, patch: &'a PatchConstants, function: Function) -> String {
        let key = (patch.function.id, &patch.reads[..]);
        if let Some(shared) = self.patch_functions.get(&key) {
            function.as_value().erase();
            return shared.clone();
        }
        self.patch_functions.insert(key, function.name().to_owned());
        function.name().to_owned()
    }
}

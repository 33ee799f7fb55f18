//! What the libraries define, and which of their functions the result has.

use dxil::Program;
use dxil::analysis::{callees, globals_used};
use dxil::container::demangled;
use dxil::ir::{Attribute, Function, Linkage, Value};
use dxil::program::{Entry, ResourceProperties, StageProperties};
use hlsl::interface::Exports;
use rustc_hash::FxHashSet;

use super::values::by_value;
use super::{Definition, Linker, Result};
use crate::ffi;
use crate::ir::{Declaration, Range};
use dxil::program::{Binding, DataType, Resource};

/// The list of the functions in which DXC gives static variables their first values.
const CONSTRUCTORS: &str = "llvm.global_ctors";

impl<'a> Linker<'a> {
    pub(super) fn code(&self, Definition(library, id): Definition) -> &'a Function {
        &self.libraries[library].module[id]
    }

    pub(super) fn collect_symbols(&mut self) -> Result<()> {
        for (index, library) in self.libraries.iter().enumerate() {
            for (id, function) in library.module.definitions().filter(|(_, it)| it.linkage == Linkage::External) {
                if let Some(Definition(other, _)) = self.definitions.insert(&function.name, Definition(index, id)) {
                    let name = demangled(&function.name);
                    let other = &self.libraries[other].path;
                    return Err(format!("`{name}` is defined both in `{other}` and in `{}`", library.path));
                }
            }
            for (_, resource) in library.program.resources.iter() {
                let Some(symbol) = &resource.global else { continue };
                let range = *self.resources.entry(symbol).or_insert_with(|| self.ranges.push(range_of(resource)));
                let first = self.ranges[range].declaration().map(|first| as_declared(&first.resource));
                if first != Some(as_declared(resource)) {
                    return Err(format!(
                        "`{}` declares `{}` with another type or register than an earlier library",
                        library.path, resource.name
                    ));
                }
            }
        }
        Ok(())
    }

    /// The body that a call of a function runs, if any library has one.
    pub(super) fn resolve(&self, function: Definition) -> Option<Definition> {
        let code = self.code(function);
        if code.is_declaration() { self.definitions.get(code.name.as_str()).copied() } else { Some(function) }
    }

    pub(super) fn link_shader(&mut self, name: &str, program: &mut Program) -> Result<()> {
        let mut entries = self
            .libraries
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.program.entries.iter().map(move |entry| (index, entry)));
        let (library, entry) = entries.find(|(_, entry)| demangled(&entry.function) == name).ok_or_else(|| {
            format!("no library has a shader `{name}`; name one that has a [shader] attribute with -E")
        })?;
        if entry.stage() != program.model.stage {
            return Err(format!("`{name}` is a {} shader, which {} is not for", entry.stage().name(), program.model));
        }
        self.link_entry(library, entry, name, program)
    }

    pub(super) fn link_library(&mut self, exports: &[String], program: &mut Program) -> Result<()> {
        let mut requested = Exports::parse(exports)?;
        for (index, library) in self.libraries.iter().enumerate() {
            let entries = &library.program.entries;
            for (id, function) in library.module.definitions().filter(|(_, it)| it.linkage == Linkage::External) {
                let symbol = &function.name;
                let plain = demangled(&function.name);
                if entries.iter().any(|entry| entry.properties.patch_constant_function() == Some(symbol)) {
                    continue;
                }
                for name in requested.as_mut().map_or_else(|| vec![plain.to_owned()], |it| it.names_of(plain, symbol)) {
                    let renamed = symbol.replacen(plain, &name, 1);
                    match library.program.entry_of(symbol) {
                        Some(entry) => self.link_entry(index, entry, &renamed, program)?,
                        None => self.define(Definition(index, id), &renamed, false)?,
                    }
                }
            }
            extend_without_repeats(&mut program.subobjects, &library.program.subobjects);
            extend_without_repeats(&mut program.payloads, &library.program.payloads);
        }
        match requested.as_ref().and_then(Exports::unused) {
            Some(name) => Err(format!("-exports names `{name}`, which no library defines")),
            None => Ok(()),
        }
    }

    fn link_entry(&mut self, library: usize, entry: &Entry, symbol: &str, program: &mut Program) -> Result<()> {
        let find = |name: &str| {
            let declared = self.libraries[library].module.function_named(name);
            declared.and_then(|id| self.resolve(Definition(library, id))).ok_or_else(|| undefined(name))
        };
        let function = find(&entry.function)?;
        let constants = entry.properties.patch_constant_function().map(find).transpose()?;
        self.define(function, symbol, true)?;
        if let (Some(constants), StageProperties::Hull(hull)) = (constants, &entry.properties)
            && self.llvm.function(&hull.patch_constant_function).is_none()
        {
            self.define(constants, &hull.patch_constant_function, true)?;
        }
        program.entries.push(Entry { function: symbol.to_owned(), name: symbol.to_owned(), ..entry.clone() });
        Ok(())
    }

    /// Declares a function in the result with the type that it has in its library.
    pub(super) fn declare(&mut self, function: Definition, symbol: &str) -> Result<ffi::Function<'a>> {
        let code = self.code(function);
        let types = &self.libraries[function.0].module.types;
        let (result, parameters) = types.signature(code.ty);
        let imported: Vec<_> =
            parameters.iter().map(|&ty| self.ty(function.0, ty).map(by_value)).collect::<Result<_>>()?;
        let ty = by_value(self.ty(function.0, result)?).function(&imported);
        let declared = self.llvm.add_function(symbol, ty, ffi::Linkage::External);
        for (index, (pointee, _)) in (0..).zip(parameters).filter_map(|(index, &ty)| Some((index, types.pointee(ty)?)))
        {
            declared.set_pointee(index, self.ty(function.0, pointee)?);
        }
        for attribute in &code.attributes.function {
            if let Attribute::String(key, value) = attribute {
                declared.add_string_attribute(key, value);
            }
        }
        Ok(declared)
    }

    fn define(&mut self, function: Definition, symbol: &str, is_shader: bool) -> Result<()> {
        if self.llvm.function(symbol).is_some() {
            return Err(format!("two functions are exported as `{}`", demangled(symbol)));
        }
        let declared = self.declare(function, symbol)?;
        self.b.position_at_end(declared.append_block());
        self.begin_origins(function, symbol);
        for constructor in self.constructors(function) {
            if !is_shader {
                return Err(format!(
                    "`{}` is no shader, so it cannot initialise the static variables that it uses",
                    demangled(symbol)
                ));
            }
            self.inline(constructor, Vec::new(), self.origin())?;
        }
        let arguments = declared.parameters().map(|parameter| self.split(parameter)).collect();
        let result = self.inline(function, arguments, None)?;
        let ty = declared.ty().result();
        self.b.ret((!ty.is_void()).then(|| self.join(ty, &mut result.into_iter())));
        declared.remove_unreachable_blocks();
        Ok(())
    }

    /// The functions that initialise the static variables which `root` or its callees use.
    fn constructors(&self, root: Definition) -> Vec<Definition> {
        let globals = |Definition(library, id)| {
            let module = &self.libraries[library].module;
            let statics =
                globals_used(module, &module[id]).into_iter().filter(|&it| module[it].linkage == Linkage::Internal);
            statics.map(move |global| (library, global))
        };
        let mut pending = vec![root];
        let mut seen = FxHashSet::default();
        let mut used = FxHashSet::default();
        while let Some(function) = pending.pop() {
            used.extend(globals(function));
            let called = callees(self.code(function)).filter_map(|id| self.resolve(Definition(function.0, id)));
            pending.extend(called.filter(|&callee| seen.insert(callee)));
        }
        let mut constructors = Vec::new();
        // A shader calls the constructors of its own library by itself.
        for (index, library) in self.libraries.iter().enumerate() {
            let module = &library.module;
            if index == root.0 && library.program.entry_of(&self.code(root).name).is_some() {
                continue;
            }
            let members = |value| module.as_constant(value).into_iter().flat_map(|it| it.kind.operands()).copied();
            let lists =
                module.globals.iter().filter(|global| global.name == CONSTRUCTORS).filter_map(|it| it.initializer);
            constructors.extend(lists.flat_map(members).flat_map(members).filter_map(|member| match member {
                Value::Function(id) if !module[id].is_declaration() => Some(Definition(index, id)),
                _ => None,
            }));
        }
        constructors.retain(|&constructor| globals(constructor).any(|global| used.contains(&global)));
        constructors
    }
}

pub(super) fn undefined(symbol: &str) -> String {
    format!("no library defines `{}`", demangled(symbol))
}

fn extend_without_repeats<T: Clone + PartialEq>(list: &mut Vec<T>, items: &[T]) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}

fn range_of(resource: &Resource) -> Range {
    let variables = match &resource.contents {
        Some(DataType::Struct(layout)) => layout.fields.iter().map(|field| field.offset).collect(),
        _ => Vec::new(),
    };
    Range::Declared(Box::new(Declaration { variables, ..Declaration::new(resource.clone()) }))
}

/// What libraries must agree on. Whether a resource has a counter depends on the code that uses it.
fn as_declared(resource: &Resource) -> (Binding, ResourceProperties) {
    (resource.binding, ResourceProperties { has_counter: false, ..resource.properties })
}

//! Gives a linked module the debug information of its libraries, with each call that the linker inlined.

use dxil::debug::{Stride, VariableValue, dwarf};
use dxil::debug_node;
use dxil::ir::{self, DebugField, DebugKind, DebugLocation, Metadata, MetadataId, Opcode, Value};
use rustc_hash::FxHashMap;

use super::compile_unit::add_compile_unit;
use crate::emit::export::{Note, notes_of};
use crate::ffi::LocationId;
use crate::ir::{Library, LibraryLocations};

struct Copier<'a> {
    module: &'a mut ir::Module,
    libraries: &'a [Library],
    origins: &'a LibraryLocations,
    /// What the functions of each library have become.
    functions: FxHashMap<(usize, ir::FunctionId), ir::FunctionId>,
    /// The copy of each library's nodes. `None` is for those that mean nothing in the result.
    nodes: FxHashMap<(usize, MetadataId), Option<MetadataId>>,
    /// Call sites of a library's own, by the linker's call that leads to them.
    inner_calls: FxHashMap<(MetadataId, usize, Option<LocationId>), MetadataId>,
    /// The linker's call sites, by their location.
    calls: FxHashMap<LocationId, Option<MetadataId>>,
    /// Indices into the module's locations, by the linker's.
    locations: FxHashMap<LocationId, Option<u32>>,
    subprograms: Vec<MetadataId>,
}

/// Describes `module`, whose instructions and `notes` refer to `origins`.
pub fn add(
    module: &mut ir::Module,
    notes: &[Note],
    libraries: &[Library],
    origins: &LibraryLocations,
    main_file: &str,
    is_optimized: bool,
) {
    let linked = |(name, library, id): &(String, _, _)| Some(((*library, *id), module.function_named(name)?));
    let functions = origins.functions.iter().filter_map(linked).collect();
    let definitions: Vec<_> = module.definitions().map(|(id, _)| id).collect();
    let mut copier = Copier {
        module,
        libraries,
        origins,
        functions,
        nodes: FxHashMap::default(),
        inner_calls: FxHashMap::default(),
        calls: FxHashMap::default(),
        locations: FxHashMap::default(),
        subprograms: Vec::new(),
    };
    for id in definitions {
        for index in 0..copier.module[id].instructions.len() {
            let location =
                copier.module[id].instructions[index].location.and_then(|old| copier.location_index(LocationId(old)));
            copier.module[id].instructions[index].location = location;
        }
        let values: Vec<_> = notes_of(notes, id).iter().filter_map(|note| copier.variable_value(note)).collect();
        copier.module.describe_values(id, &values);
    }
    let subprograms = copier.subprograms;
    let main_file = debug_node!(module, File { filename: main_file, directory: "" });
    add_compile_unit(module, main_file, subprograms, is_optimized);
}

impl Copier<'_> {
    fn location_index(&mut self, id: LocationId) -> Option<u32> {
        if let Some(&known) = self.locations.get(&id) {
            return known;
        }
        let index = self.location(id).map(|location| {
            self.module.locations.push(Some(location));
            self.module.locations.len() as u32 - 1
        });
        *self.locations.entry(id).or_insert(index)
    }

    fn location(&mut self, id: LocationId) -> Option<DebugLocation> {
        let origin = self.origins.locations[id.index()]?;
        self.inlined(origin.library, origin.location, origin.call)
    }

    /// A library's location, with the linker's `call` at the outer end of its chain of calls.
    fn inlined(&mut self, library: usize, location: DebugLocation, call: Option<LocationId>) -> Option<DebugLocation> {
        let inlined_at = match location.inlined_at {
            Some(inner) => self.inner_call(library, inner, call),
            None => call.and_then(|call| self.linked_call(call)),
        };
        Some(DebugLocation { scope: self.copy(library, location.scope)?, inlined_at, ..location })
    }

    fn inner_call(&mut self, library: usize, node: MetadataId, call: Option<LocationId>) -> Option<MetadataId> {
        if let Some(&known) = self.inner_calls.get(&(node, library, call)) {
            return Some(known);
        }
        let location = self.libraries[library].module.as_debug_location(node)?;
        // The node exists before its callers are copied, which ends a chain that a damaged library has made a circle.
        let copy = self.module.reserve_metadata();
        self.inner_calls.insert((node, library, call), copy);
        let fields = self.inlined(library, location, call)?.fields().into();
        self.module.redefine_metadata(copy, Metadata::Debug { kind: DebugKind::Location, fields, distinct: true });
        Some(copy)
    }

    fn linked_call(&mut self, call: LocationId) -> Option<MetadataId> {
        if let Some(&known) = self.calls.get(&call) {
            return known;
        }
        let node = self.location(call).map(|DebugLocation { line, column, scope, inlined_at }| {
            debug_node!(self.module, Location { line: line, column: column, scope: scope, inlinedAt: inlined_at })
        });
        *self.calls.entry(call).or_insert(node)
    }

    fn variable_value(&mut self, note: &Note) -> Option<VariableValue> {
        let origin = &self.origins.pieces[note.piece as usize];
        let library = &self.libraries[origin.library].module;
        let call = &library[origin.function][origin.instruction];
        let Opcode::Debug { variable, expression, offset, .. } = call.opcode else { return None };
        let part = match &library[expression] {
            Metadata::Debug { fields, .. } if fields.is_empty() => None,
            Metadata::Debug { fields, .. } => match fields[..] {
                [DebugField::Number(dwarf::OP_BIT_PIECE), DebugField::Number(offset), DebugField::Number(size)] => {
                    Some([offset, size])
                }
                _ => return None,
            },
            _ => return None,
        };
        // An address says nothing once the passes have taken the variable out of memory.
        let memory = offset.is_none().then(|| Stride::of_call(library, call));
        let has_address = note.allocated_type(self.module).is_some();
        Some(VariableValue {
            before: note.before,
            value: if memory.is_some() == has_address {
                note.value.in_module(self.module)
            } else {
                self.module.undef(ir::TypeId::I32)
            },
            variable: self.copy(origin.library, variable)?,
            part,
            memory: memory.filter(|_| has_address),
            location: self.location_index(origin.location)?,
        })
    }

    /// Copies a node and all that it refers to.
    fn copy(&mut self, library: usize, id: MetadataId) -> Option<MetadataId> {
        if let Some(&known) = self.nodes.get(&(library, id)) {
            return known;
        }
        let source = &self.libraries[library].module;
        let mut node = match &source[id] {
            Metadata::String(text) => return Some(self.module.md_string(text)),
            &Metadata::Value(value) => return self.copy_value(library, value),
            Metadata::Debug { kind: DebugKind::CompileUnit, .. } => return None,
            node => node.clone(),
        };
        // Types refer to their members, and members to their types.
        let copy = self.module.reserve_metadata();
        self.nodes.insert((library, id), Some(copy));
        for reference in node.references_mut() {
            *reference = reference.and_then(|inner| self.copy(library, inner));
        }
        let is_definition = source.debug_field(id, "isDefinition") == Some(DebugField::Number(1));
        if is_definition && matches!(node, Metadata::Debug { kind: DebugKind::Subprogram, .. }) {
            self.subprograms.push(copy);
        }
        self.module.redefine_metadata(copy, node);
        Some(copy)
    }

    /// A function that was only inlined has no counterpart.
    fn copy_value(&mut self, library: usize, value: Value) -> Option<MetadataId> {
        if let Value::Function(function) = value {
            let linked = *self.functions.get(&(library, function))?;
            return Some(self.module.md_value(Value::Function(linked)));
        }
        let number = self.libraries[library].module.as_int(value)?;
        Some(self.module.md_i32(number as u32))
    }
}

//! Describes the code of an HLSL source: its lines, inlined calls and variables.

mod pieces;
mod types;

use dxil::debug::dwarf;
use dxil::debug_node;
use dxil::ir::{self, DebugLocation, MetadataId};
use hlsl::hir::{self, LocalId};
use hlsl::layout::Layouts;
use hlsl::types::TypeId;
use hlsl::{SourceMap, Span};
use rustc_hash::FxHashMap;

use super::compile_unit::add_compile_unit;
use crate::emit::export::{Note, notes_of};
use crate::ffi::LocationId;
use crate::ir::{ScopeId, SourceLocations};

/// `DIFlagPrototyped`
const PROTOTYPED: u64 = 1 << 8;

/// A function as a debugger sees it, and the call that it was inlined at.
#[derive(Clone, Copy)]
struct Frame {
    subprogram: MetadataId,
    file: MetadataId,
    inlined_at: Option<MetadataId>,
}

struct Describer<'a> {
    module: &'a mut ir::Module,
    source: &'a hir::Program,
    sources: &'a SourceMap,
    locations: &'a SourceLocations,
    layouts: Layouts,
    is_optimized: bool,
    main_file: MetadataId,
    files: FxHashMap<&'a str, MetadataId>,
    types: FxHashMap<TypeId, MetadataId>,
    inlined: FxHashMap<hir::FunctionId, Frame>,
    subprograms: Vec<MetadataId>,
    /// The function that is being described, and the one of the source that it is the code of.
    root: Option<(Frame, Option<hir::FunctionId>)>,
    frames: FxHashMap<ScopeId, Frame>,
    /// The variable, and a location for the calls that describe it.
    variables: FxHashMap<(ScopeId, LocalId), (MetadataId, u32)>,
}

/// Describes `module`, whose instructions and `notes` refer to `locations`.
pub fn add(
    module: &mut ir::Module,
    notes: &[Note],
    source: &hir::Program,
    sources: &SourceMap,
    locations: &SourceLocations,
    is_optimized: bool,
) {
    let main_name = sources.files().map(|file| sources.name(file)).find(|name| !name.starts_with('<'));
    let main_file = debug_node!(module, File { filename: main_name.unwrap_or_default(), directory: "" });

    let functions: Vec<_> = module.definitions().map(|(id, _)| id).collect();
    let mut describer = Describer {
        module,
        source,
        sources,
        locations,
        layouts: Layouts::default(),
        is_optimized,
        main_file,
        files: FxHashMap::default(),
        types: FxHashMap::default(),
        inlined: FxHashMap::default(),
        subprograms: Vec::new(),
        root: None,
        frames: FxHashMap::default(),
        variables: FxHashMap::default(),
    };
    for id in functions {
        describer.function(id, notes_of(notes, id));
    }
    let subprograms = describer.subprograms;
    add_compile_unit(module, main_file, subprograms, is_optimized);
}

impl Describer<'_> {
    /// The file, line and column at which a span starts.
    fn place(&mut self, span: Span) -> (MetadataId, u32, u32) {
        let Some(at) = self.sources.location(span) else { return (self.main_file, 0, 0) };
        let file = self
            .files
            .entry(at.file)
            .or_insert_with(|| debug_node!(self.module, File { filename: at.file, directory: "" }));
        (*file, at.line, at.column)
    }

    fn function(&mut self, id: ir::FunctionId, notes: &[Note]) {
        let located = || self.module[id].instructions.iter().rev().filter_map(|it| it.location.map(LocationId));
        let own = self.locations.own_function(located());
        let span = match own {
            Some(function) => self.source[function].span,
            None => located().next().map(|location| self.locations[location].span).unwrap_or_default(),
        };
        self.root = Some((self.subprogram(own, span, Some(id)), own));
        // Each function gets locations of its own: those outside any scope may be shared with another.
        let mut renumbered = FxHashMap::default();
        for index in 0..self.module[id].instructions.len() {
            let Some(old) = self.module[id].instructions[index].location else { continue };
            let new = *renumbered.entry(old).or_insert_with(|| {
                let location = self.locations[LocationId(old)];
                let location = self.location(location.scope, location.span);
                self.add_location(location)
            });
            self.module[id].instructions[index].location = Some(new);
        }
        let values = self.variable_values(notes);
        self.module.describe_values(id, &values);
    }

    fn add_location(&mut self, location: DebugLocation) -> u32 {
        self.module.locations.push(Some(location));
        self.module.locations.len() as u32 - 1
    }

    /// `code` is the function of the module, unless this one is only ever inlined.
    fn subprogram(&mut self, function: Option<hir::FunctionId>, span: Span, code: Option<ir::FunctionId>) -> Frame {
        let (source, (file, line, _)) = (self.source, self.place(span));
        let function = function.map(|function| &source[function]);
        let symbol = code.map(|code| self.module[code].name.clone());
        let name = function.map_or(symbol.as_deref().unwrap_or_default(), |function| &source.names[function.name]);
        let parameters =
            function.iter().flat_map(|it| it.locals[..it.parameters.len()].iter().map(|local| Some(local.ty)));
        let types: Vec<_> =
            [function.map(|it| it.result)].into_iter().chain(parameters).map(|ty| self.ty(ty?)).collect();
        let types = self.module.md_node(types);
        let ty = debug_node!(self.module, SubroutineType { types: types });
        let linkage_name = symbol.as_ref().filter(|symbol| *symbol != name).map(|symbol| self.module.md_string(symbol));
        let code = code.map(|code| self.module.md_value(ir::Value::Function(code)));
        let subprogram = debug_node!(self.module, Subprogram {
            scope: file,
            name: name,
            linkageName: linkage_name,
            file: file,
            line: line,
            type: ty,
            isDefinition: true,
            scopeLine: line,
            flags: PROTOTYPED,
            isOptimized: self.is_optimized,
            function: code,
        });
        self.subprograms.push(subprogram);
        Frame { subprogram, file, inlined_at: None }
    }

    fn frame(&mut self, scope: Option<ScopeId>) -> Frame {
        let (root, own) = self.root.expect("a function is being described");
        let Some(index) = scope else { return root };
        if let Some(&known) = self.frames.get(&index) {
            return known;
        }
        let scope = self.locations[index];
        let caller = self.locations[scope.caller];
        if caller.scope.is_none() && Some(scope.function) == own {
            return root;
        }
        let callee = match self.inlined.get(&scope.function) {
            Some(&known) => known,
            None => self.subprogram(Some(scope.function), self.source[scope.function].span, None),
        };
        self.inlined.insert(scope.function, callee);
        let DebugLocation { line, column, scope, inlined_at } = self.location(caller.scope, caller.span);
        let call =
            debug_node!(self.module, Location { line: line, column: column, scope: scope, inlinedAt: inlined_at });
        *self.frames.entry(index).or_insert(Frame { inlined_at: Some(call), ..callee })
    }

    fn location(&mut self, scope: Option<ScopeId>, span: Span) -> DebugLocation {
        let (frame, (file, line, column)) = (self.frame(scope), self.place(span));
        let scope = match file == frame.file || line == 0 {
            true => frame.subprogram,
            false => debug_node!(self.module, LexicalBlockFile { scope: frame.subprogram, file: file }),
        };
        DebugLocation { line, column, scope, inlined_at: frame.inlined_at }
    }

    fn variable(&mut self, scope: ScopeId, id: LocalId) -> (MetadataId, u32) {
        if let Some(&known) = self.variables.get(&(scope, id)) {
            return known;
        }
        let function = &self.source[self.locations[scope].function];
        let local = &function.locals[id.0 as usize];
        let (frame, (file, line, _), ty) = (self.frame(Some(scope)), self.place(local.span), self.ty(local.ty));
        let is_parameter = (id.0 as usize) < function.parameters.len();
        let variable = debug_node!(self.module, LocalVariable {
            tag: if is_parameter { dwarf::TAG_ARGUMENT } else { dwarf::TAG_LOCAL },
            scope: frame.subprogram,
            name: &self.source.names[local.name],
            file: file,
            line: line,
            type: ty,
            arg: if is_parameter { id.0 + 1 } else { 0 },
        });
        let location = self.location(Some(scope), local.span);
        let described = (variable, self.add_location(location));
        *self.variables.entry((scope, id)).or_insert(described)
    }
}

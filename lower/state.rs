//! The state of code generation, and its start and end.

use dxil::Stage;
use hlsl::hir::{FunctionId, Program};
use hlsl::interface::{Interface, Rules};
use hlsl::layout::{Layouts, Packing, matrix_strides, scalar_size};
use hlsl::types::{Scalar, TypeId, Types};
use hlsl::{Diagnostic, SourceMap, Span, Symbol};
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::call::Frame;
use super::copy_out::CopyOut;
use super::effects::Analysis;
use super::flow::Slots;
use super::globals::Globals;
use super::limits::Work;
use super::memory::Memory;
use super::range::Ranges;
use super::record::Form;
use super::value::Shape;
use super::vector::shortest_whole;
use super::{describe, intrinsics, stages};
use crate::ffi::{Function, Module, OwnedModule, Type};
use crate::ir::{self, Location, Locations, ScopeId, Settings, SourceLocations, Unit};

/// An error ends code generation. [`Codegen::report`] is for those that need not.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// Lowers the functions that `interface` lists. On an error, which goes to `diagnostics`, there is no result.
pub fn lower<'a>(
    program: &'a Program,
    interface: &Interface,
    files: &'a SourceMap,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Unit<'a>> {
    let module = OwnedModule::new("shader");
    let (described, ranges, table) = lower_into(&module, program, interface, settings, diagnostics)?;
    Some(Unit { module, program: described, ranges, locations: Locations::Source { tree: program, files, table } })
}

fn lower_into(
    module: &Module,
    program: &Program,
    interface: &Interface,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(dxil::Program, ir::Ranges, SourceLocations)> {
    let model = settings.model().expect("only shaders reach code generation");
    let shortest_whole = shortest_whole(model, settings.optimizes());
    let b = Builder::new(module.context(), !settings.module.native_16bit, shortest_whole);
    b.llvm.set_fast_math(!settings.ieee_strict);
    let mut cx = Codegen {
        program,
        types: &program.types,
        rules: &interface.rules,
        settings,
        model,
        module,
        b: &b,
        layouts: Layouts::default(),
        effects: Analysis::new(program),
        ranges: Ranges::default(),
        shader: None,
        functions: stages::Functions::default(),
        diagnostics: vec![],
        span: Span::default(),
        scope: None,
        locations: SourceLocations::default(),
        globals: Globals::default(),
        memory: Memory::default(),
        record_types: FxHashMap::default(),
        frames: vec![],
        pending_copies: vec![],
        is_being_inlined: vec![false; program.functions.len()],
        slots: Slots::default(),
        is_reachable: false,
        work: Work::default(),
    };
    let described = stages::emit(&mut cx, interface);
    let Codegen { ranges, locations, layouts, diagnostics: found, .. } = cx;
    let has_errors = found.iter().any(Diagnostic::is_error);
    diagnostics.extend(found);
    (!has_errors).then(|| (described, describe::ranges(program, &layouts, settings, &ranges.list), locations))
}

pub struct Codegen<'a> {
    pub program: &'a Program,
    pub types: &'a Types,
    pub rules: &'a Rules<'a>,
    pub settings: &'a Settings,
    pub model: dxil::ShaderModel,
    pub module: &'a Module,
    pub b: &'a Builder<'a>,
    pub layouts: Layouts,
    pub effects: Analysis<'a>,
    pub ranges: Ranges,
    /// `None` in a function of a library.
    pub shader: Option<stages::Shader<'a>>,
    pub functions: stages::Functions<'a>,
    pub diagnostics: Vec<Diagnostic>,
    /// What errors point at.
    pub span: Span,
    pub(super) scope: Option<ScopeId>,
    pub(super) locations: SourceLocations,
    pub(super) globals: Globals<'a>,
    pub(super) memory: Memory<'a>,
    pub(super) record_types: FxHashMap<(TypeId, Form), Type<'a>>,
    /// The calls being inlined, innermost last.
    pub(super) frames: Vec<Frame<'a>>,
    /// The arguments that those calls have still to write back, innermost last.
    pub(super) pending_copies: Vec<CopyOut<'a>>,
    pub(super) is_being_inlined: Vec<bool>,
    pub(super) slots: Slots<'a>,
    /// False after a jump, until some edge is resumed.
    pub(super) is_reachable: bool,
    pub(super) work: Work,
}

impl<'a> Codegen<'a> {
    /// Starts the body of `function`, which will inline `root`, and sets up the statics that it uses.
    ///
    /// `statics_in_memory` is for the functions of a library that call, or are called by, others.
    pub fn begin_function(&mut self, function: Function, root: FunctionId, statics_in_memory: bool) -> Result<()> {
        self.b.begin(function);
        self.slots = Slots::default();
        self.pending_copies.clear();
        self.is_reachable = true;
        self.locate(self.program[root].span);
        self.initialize_statics(root, statics_in_memory)
    }

    /// Ends the function, after its last terminator.
    pub fn end_function(&mut self) {
        let function = self.b.llvm.function();
        intrinsics::emulate_helper_lanes(self, function);
        self.settle_static_arrays();
        self.b.remove_anchors();
        for block in function.blocks().filter(|block| block.terminator().is_none()) {
            self.b.llvm.position_at_end(block);
            self.b.llvm.unreachable();
        }
        function.remove_unreachable_blocks();
        self.is_reachable = false;
    }

    /// The stage of the code being emitted; `Library` in a function that any stage may call.
    pub fn stage(&self) -> Stage {
        self.shader.as_ref().map_or(Stage::Library, |shader| shader.function.stage)
    }

    /// An error at the current expression.
    pub fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(self.locations.error(Location { span: self.span, scope: self.scope }, message))
    }

    /// Adds the calls that are being inlined to the error of one of the front end's rules.
    pub fn with_callers(&self, error: Diagnostic) -> Box<Diagnostic> {
        Box::new(error.with_callers(self.locations.callers(self.scope)))
    }

    /// Records a warning or an error, once however often its code is inlined, and goes on.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.iter().any(|known| known.span == diagnostic.span && known.message == diagnostic.message) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn name(&self, symbol: Symbol) -> &'a str {
        self.program.names.resolve(symbol)
    }

    /// The shape of a type that the checker has shown to be numeric.
    pub fn shape_of(&self, ty: TypeId) -> Shape {
        Shape::of(self.types, ty).unwrap_or_else(|| unreachable!("{:?} is not numeric", self.types.get(ty)))
    }

    /// The distances in bytes to the next row and to the next column of a numeric type.
    pub fn strides(&self, ty: TypeId, packing: Packing) -> [u32; 2] {
        match self.types.get(ty) {
            hlsl::types::Type::Matrix { scalar, rows, columns, orientation } => {
                matrix_strides(scalar, rows, columns, orientation, packing)
            }
            _ => [0, scalar_size(self.scalar_of(ty))],
        }
    }

    pub fn scalar_of(&self, ty: TypeId) -> Scalar {
        self.shape_of(ty).scalar
    }
}

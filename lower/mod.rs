//! Lowering: from the typed tree to a [`Unit`](crate::ir::Unit).
//!
//! One walk of the tree inlines every call, unrolls `[unroll]` loops, splits vectors, matrices and structs
//! into scalars, and builds SSA form. Constants fold on the way, so code that cannot run is never emitted.
//! From shader model 6.9, `vector` keeps some vectors whole.
//!
//! A read-only `Context` holds the program. Each function of the result has a `FunctionBuilder` of its own, whose methods
//! stand in the file of their subject.

mod access;
mod bit_fields;
mod bit_set;
mod builder;
mod call;
mod context;
mod convert;
mod copy_out;
mod debug_values;
mod describe;
mod effects;
mod error;
mod expression;
mod flow;
mod frame;
mod function_builder;
mod globals;
mod intrinsics;
mod limits;
mod loops;
mod member;
mod memory;
mod past_the_end;
mod place;
mod range;
mod record;
mod shader;
mod slots;
mod stages;
mod statement;
mod syntax;
mod table;
mod uniform;
mod value;
mod variable;
mod vector;
mod work;

use std::cell::RefCell;

use hlsl::hir::Program;
use hlsl::interface::Interface;
use hlsl::layout::Layouts;
use hlsl::{Diagnostic, SourceMap};

use crate::ffi::{Module, OwnedModule};
use crate::ir::{Locations, Ranges, Settings, SourceLocations, Unit};
use builder::Builder;
use context::Context;
use effects::EffectsCache;
use function_builder::ModuleState;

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
) -> Option<(dxil::Program, Ranges, SourceLocations)> {
    let model = settings.model().expect("only shaders are lowered");
    let shortest_whole = vector::shortest_whole(model, settings.optimizes());
    let b = Builder::new(module.context(), !settings.module.native_16bit, shortest_whole);
    b.llvm.set_fast_math(!settings.ieee_strict);
    let context = Context {
        program,
        types: &program.types,
        rules: &interface.rules,
        settings,
        model,
        module,
        b: &b,
        layouts: Layouts::default(),
        effects: EffectsCache::new(program),
        record_types: RefCell::default(),
        precise_structs: RefCell::default(),
    };
    let mut state = ModuleState::default();
    let described = stages::emit(&context, &mut state, interface);
    let has_errors = state.diagnostics.iter().any(Diagnostic::is_error);
    diagnostics.extend(state.diagnostics);
    if has_errors {
        return None;
    }
    Some((described, describe::ranges(program, &context.layouts, settings, &state.ranges.list), state.locations))
}

//! Gives the unit the front end's description of each range that the code names.

use hlsl::hir::Program;
use hlsl::interface::resources::{self, Declared, Described, Range, RangeSource};
use hlsl::layout::Layouts;
use hlsl::types::Type;

use crate::ir::{self, Liveness, Settings};

pub fn ranges(program: &Program, layouts: &Layouts, settings: &Settings, ranges: &[Range]) -> ir::Ranges {
    let mut all = ir::Ranges::default();
    for (range, described) in ranges.iter().zip(resources::describe(program, layouts, ranges)) {
        all.push(match described {
            Described::NoResource => ir::Range::Unbound,
            Described::Undeclared(properties) if range.source == RangeSource::Passed => ir::Range::Passed(properties),
            Described::Undeclared(properties) => ir::Range::Heap(properties),
            Described::Declared(declared) => {
                let Declared { resource, rank, span, variables, fault } = *declared;
                let liveness = liveness(program, settings, range);
                ir::Range::Declared(Box::new(ir::Declaration { resource, rank, span, liveness, variables, fault }))
            }
        });
    }
    if settings.legacy_resource_reservation {
        all.reserved = resources::explicit_bindings(program);
    }
    all
}

/// DXC does not see that two loads from an unbounded array are equal, and so keeps those arrays that unoptimised code
/// needs. Libraries have no automatic registers that this could shift.
fn liveness(program: &Program, settings: &Settings, range: &Range) -> Liveness {
    let is_unbounded = range.ty.is_some_and(|ty| matches!(program.types.get(ty), Type::Array(_, None)));
    let is_library = settings.model().is_some_and(|model| model.is_library());
    if is_unbounded && !is_library { Liveness::IfUsedUnoptimized } else { Liveness::IfUsed }
}

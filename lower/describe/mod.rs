//! Describes the ranges of resources as DXIL records them.
//!
//! A resource's ID and its automatic register follow from which others are in use and from their order,
//! so that order is DXC's: engines bind by them.

mod contents;
mod declaration;
mod limits;
mod properties;

use dxil::program::{Resource, ResourceProperties};
use hlsl::hir;
use hlsl::layout::Layouts;
use hlsl::types::Type;

use super::range::{Range, RangeSource, Ranges};
use crate::ir::{self, Liveness, Settings};
use contents::Contents;
pub use contents::component_type;
use declaration::Declaration;

pub fn ranges(source: &hir::Program, layouts: Layouts, settings: &Settings, ranges: &Ranges) -> ir::Ranges {
    let mut contents = Contents::new(source, layouts);
    let declare = |(number, range): (usize, &Range)| {
        let properties = properties::of_range(&contents, range)?;
        Some((properties, Declaration::of(source, number, range, properties)))
    };
    let declared: Vec<_> = ranges.list.iter().enumerate().map(declare).collect();
    let mut orders: Vec<_> = declared.iter().flatten().filter_map(|(_, it)| Some(it.as_ref()?.order)).collect();
    orders.sort();

    let mut described = ir::Ranges::default();
    for (range, declared) in ranges.list.iter().zip(declared) {
        described.push(match declared {
            None => ir::Range::Unbound,
            Some((properties, None)) if range.source == RangeSource::Passed => ir::Range::Passed(properties),
            Some((properties, None)) => ir::Range::Heap(properties),
            Some((properties, Some(declaration))) => {
                let rank = orders.partition_point(|&order| order < declaration.order);
                let declared = describe(&mut contents, settings, range, declaration, properties);
                ir::Range::Declared(Box::new(ir::Declaration { rank, ..declared }))
            }
        });
    }
    if settings.legacy_resource_reservation {
        described.reserved = declaration::explicit_bindings(source);
    }
    described
}

fn describe(
    contents: &mut Contents,
    settings: &Settings,
    range: &Range,
    declaration: Declaration,
    properties: ResourceProperties,
) -> ir::Declaration {
    let source = contents.program;
    let fault = limits::check(contents, range, &declaration, properties);
    let variables = match range.source {
        RangeSource::Buffer(buffer) => contents.layouts.members(source, buffer).offsets.to_vec(),
        _ => Vec::new(),
    };
    // DXC does not see that two loads from an unbounded array are equal, and so keeps those arrays that unoptimised
    // code needs. Libraries have no automatic registers that this could shift.
    let is_unbounded = range.ty.is_some_and(|ty| matches!(source.types.get(ty), Type::Array(_, None)));
    let is_library = settings.model().is_some_and(|model| model.is_library());
    let liveness = if is_unbounded && !is_library { Liveness::IfUsedUnoptimized } else { Liveness::IfUsed };

    let (type_name, contents) = contents.of_range(range, &declaration.name);
    let Declaration { name, symbol, span, binding, dimensions, .. } = declaration;
    let global = Some(symbol);
    let resource = Resource { name, binding, properties, global, dimensions, type_name, contents, atomic64: false };
    ir::Declaration { span, liveness, variables, fault, ..ir::Declaration::new(resource) }
}

//! Describes resources as DXIL records them.
//!
//! Only the ranges that code names are described, since a header may declare thousands. A resource's ID and its
//! automatic register follow from which others are in use and from their order, so that order is DXC's: engines bind
//! by them.

mod contents;
mod declaration;
mod limits;
mod names;
mod properties;
mod range;

use dxil::program::{Resource, ResourceProperties};

use crate::hir::Program;
use crate::layout::Layouts;
use crate::{Diagnostic, Span};
use contents::Contents;
use declaration::Declaration;
pub use declaration::explicit_bindings;
pub use names::{type_spelling, type_symbol};
pub use range::{Range, RangeSource};

/// What DXIL makes of a [`Range`].
pub enum Described {
    /// It is bound to registers.
    Declared(Box<Declared>),
    /// It has no declaration: it comes from a descriptor heap, or from another function.
    Undeclared(ResourceProperties),
    /// It is an object that DXIL has no resource for.
    NoResource,
}

/// A resource, or an array of them, that is bound to registers.
pub struct Declared {
    /// Its name, type and contents, and the registers that the source asks for.
    pub resource: Resource,
    /// Its place among the others. Those of one rank come in the order of their first use.
    pub rank: usize,
    /// Where it is declared.
    pub span: Span,
    /// For a buffer of several variables, the offsets at which they start.
    pub variables: Vec<u32>,
    /// What is wrong with it. As in DXC, that matters only if the resource survives optimisation.
    pub fault: Option<Diagnostic>,
}

/// Describes each of `ranges`, which are in the order of their first use.
pub fn describe(program: &Program, layouts: &Layouts, ranges: &[Range]) -> Vec<Described> {
    let mut contents = Contents::new(program, layouts);
    let declare = |(number, range): (usize, &Range)| {
        let properties = properties::of_range(&contents, range)?;
        Some((properties, Declaration::of(program, number, range, properties)))
    };
    let declared: Vec<_> = ranges.iter().enumerate().map(declare).collect();
    let mut orders: Vec<_> = declared.iter().flatten().filter_map(|(_, it)| Some(it.as_ref()?.order)).collect();
    orders.sort();

    let described = ranges.iter().zip(declared).map(|(range, declared)| match declared {
        None => Described::NoResource,
        Some((properties, None)) => Described::Undeclared(properties),
        Some((properties, Some(declaration))) => {
            let rank = orders.partition_point(|&order| order < declaration.order);
            Described::Declared(Box::new(complete(&mut contents, range, declaration, properties, rank)))
        }
    });
    described.collect()
}

fn complete(
    contents: &mut Contents,
    range: &Range,
    declaration: Declaration,
    properties: ResourceProperties,
    rank: usize,
) -> Declared {
    let fault = limits::check(contents, range, &declaration, properties);
    let variables = match range.source {
        RangeSource::Buffer(buffer) => contents.layouts.members(contents.program, buffer).offsets.to_vec(),
        _ => Vec::new(),
    };
    let (type_name, contents) = contents.of_range(range, &declaration.name);
    let Declaration { name, symbol, span, binding, dimensions, .. } = declaration;
    let global = Some(symbol);
    let resource = Resource { name, binding, properties, global, dimensions, type_name, contents, atomic64: false };
    Declared { resource, rank, span, variables, fault }
}

//! Describes the resources that survive optimisation, and binds them to registers.
//!
//! A resource's ID and its automatic register follow from which others are in use and from their order,
//! so both are DXC's: engines bind by them.

mod contents;
mod declaration;
mod distinct;
mod limits;
mod names;
mod properties;

use std::collections::BTreeSet;
use std::sync::Arc;

use dxil::program::{DataType, Resource, ResourceProperties};
use dxil::root_signature::RootSignature;
use hlsl::{Diagnostic, Span, hir};
use rustc_hash::FxHashSet;

use super::range::{Range, RangeSource};
use crate::driver::options::Settings;
use contents::Contents;
pub use contents::component_type;
use declaration::Declaration;
pub use distinct::distinguish_structs;
pub use names::{type_spelling, type_symbol};

/// How the optimised code uses a range.
#[derive(Clone, Debug, Default)]
pub struct RangeUse {
    pub live: bool,
    /// Whether its hidden counter is used.
    pub counter: bool,
    /// The offsets of the variables of a constant or texture buffer that are read with a run-time index.
    pub indexed_variables: BTreeSet<u32>,
}

/// What a handle into a range is made from.
#[derive(Clone, Copy, Debug)]
pub struct Described {
    pub properties: ResourceProperties,
    /// The resource's ID in its class; none for a descriptor heap, and for a resource that is passed.
    pub id: Option<u32>,
    /// Whether it comes from another function of a `lib_6_x` library.
    pub is_passed: bool,
    /// Where the resource is declared.
    pub span: Span,
}

/// Adds the live ranges to `program` as resources. The result has an entry for each range, which is
/// none if it is dead. Mistakes in the bindings go to `diagnostics`.
pub fn resources(
    source: &hir::Program,
    settings: &Settings,
    ranges: &[Range],
    uses: &[RangeUse],
    program: &mut dxil::Program,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Option<Described>> {
    let mut contents = Contents::new(source);
    let mut described = vec![None; ranges.len()];
    let mut declared = Vec::new();
    for (number, (range, usage)) in ranges.iter().zip(uses).enumerate().filter(|(_, (_, usage))| usage.live) {
        let Some(mut properties) = properties::of_range(&contents, range) else { continue };
        properties.has_counter = usage.counter;
        described[number] = Some(Described {
            properties,
            id: None,
            is_passed: range.source == RangeSource::Passed,
            span: Span::default(),
        });
        let declaration = Declaration::of(source, number, range, properties);
        declared.extend(declaration.map(|declaration| (number, declaration, properties)));
    }
    declared.sort_by_key(|(_, declaration, _)| declaration.order);

    let mut spans: [Vec<Span>; 4] = Default::default();
    let mut symbols = FxHashSet::default();
    for (number, declaration, properties) in declared {
        let range = &ranges[number];
        diagnostics.extend(limits::check(&contents, range, &declaration, properties));
        let (type_name, mut contents) = contents.of_range(range, &declaration.name);
        mark_indexed(&mut contents, &uses[number].indexed_variables);
        let Declaration { name, mut symbol, span, binding, dimensions, .. } = declaration;
        // Two buffers may have one name.
        while !symbols.insert(symbol.clone()) {
            symbol.push('.');
        }
        let global = program.model.is_library().then_some(symbol);
        let resource = Resource { name, binding, properties, global, dimensions, type_name, contents, atomic64: false };
        let id = Some(program.resources.push(resource));
        described[number] = Some(Described { properties, id, is_passed: false, span });
        spans[properties.class as usize].push(span);
    }
    distinguish_structs(&mut program.resources);
    bind(source, settings, program, &spans, diagnostics);
    described
}

/// The final code does not show which array `a[i - 1]` reads, so these variables are marked as used here.
fn mark_indexed(contents: &mut Option<DataType>, offsets: &BTreeSet<u32>) {
    if let Some(DataType::Struct(variables)) = contents.as_mut().filter(|_| !offsets.is_empty()) {
        for variable in &mut Arc::make_mut(variables).fields {
            variable.used |= offsets.contains(&variable.offset);
        }
    }
}

/// The space of the registers that the source leaves open. A library leaves them to the linker, unless it is told one.
pub fn binding_space(program: &dxil::Program) -> Option<u32> {
    program.options.auto_binding_space.or((!program.model.is_library()).then_some(0))
}

/// `spans` has the place of each resource, by class and ID.
fn bind(
    source: &hir::Program,
    settings: &Settings,
    program: &mut dxil::Program,
    spans: &[Vec<Span>; 4],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let Some(space) = binding_space(program) else { return };
    let reserved =
        if settings.legacy_resource_reservation { declaration::explicit_bindings(source) } else { Vec::new() };
    let errors = program.resources.allocate(space, &reserved);
    let is_bound = errors.is_empty();
    for error in errors {
        let spans = &spans[error.class as usize];
        let mut diagnostic = Diagnostic::error(spans[error.id], error.message);
        diagnostic.labels.extend(error.other.map(|other| (spans[other], "this is in the way".to_owned())));
        diagnostics.push(diagnostic);
    }

    let bytes = program.sole_entry().and_then(|entry| entry.root_signature.as_deref());
    if let Some(Ok(root_signature)) =
        bytes.filter(|_| is_bound && !settings.skip_validation).map(RootSignature::deserialize)
    {
        for (id, resource) in program.resources.iter() {
            if let Err(message) = root_signature.check_resource(program.model.stage, resource) {
                diagnostics.push(Diagnostic::error(spans[resource.properties.class as usize][id as usize], message));
            }
        }
    }
}

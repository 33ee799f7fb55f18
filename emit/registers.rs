//! Finds the resources that survive optimisation, and binds them to registers.

use std::collections::BTreeSet;
use std::sync::Arc;

use dxil::Op;
use dxil::program::{DataType, ResourceClass, ResourceProperties};
use hlsl::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::distinct::distinguish_structs;
use crate::ffi;
use crate::ir::vocabulary::used_handles;
use crate::ir::{Declaration, Liveness, Range, RangeId, Ranges};

/// What the handles of a unit are made from.
pub struct Bindings {
    /// By range; `None` for one that is dead.
    ranges: Vec<Option<Bound>>,
    /// Where each resource is declared, by class and ID.
    spans: [Vec<Span>; 4],
    /// The classes and IDs of the resources whose registers the source gives.
    pub explicit: Vec<(ResourceClass, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub properties: ResourceProperties,
    /// The resource's ID in its class; none for a descriptor heap, and for a resource that is passed.
    pub id: Option<u32>,
    /// Whether it comes from another function of a `lib_6_x` library.
    pub is_passed: bool,
}

impl Bindings {
    pub(super) fn get(&self, range: RangeId) -> Option<&Bound> {
        self.ranges.get(range.index())?.as_ref()
    }

    /// The class, ID and declaration of each resource.
    pub fn declarations(&self) -> Vec<(ResourceClass, u32, Span)> {
        let resources = self.ranges.iter().flatten().filter_map(|it| Some((it.properties.class, it.id?)));
        resources.map(|(class, id)| (class, id, self.span(class, id as usize))).collect()
    }

    pub(super) fn span(&self, class: ResourceClass, id: usize) -> Span {
        self.spans[class as usize].get(id).copied().unwrap_or_default()
    }
}

/// How the optimised code uses a range.
#[derive(Clone, Default)]
struct Usage {
    is_used: bool,
    uses_counter: bool,
    /// The offsets of the variables of a constant or texture buffer that are read with a run-time index.
    indexed_variables: BTreeSet<u32>,
}

fn usages(code: &ffi::Module, range_count: usize) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); range_count];
    for handle in used_handles(code) {
        if let Some(usage) = RangeId::of(handle.operand(0)).and_then(|range| usages.get_mut(range.index())) {
            usage.is_used = true;
            usage.uses_counter |= handle.users().any(|user| user.operation() == Some(Op::BufferUpdateCounter));
            usage.indexed_variables.extend(handle.users().filter_map(ffi::Value::indexed_variable));
        }
    }
    usages
}

/// Adds the live ranges to `program` as resources. Mistakes in the bindings go to `diagnostics`.
pub fn bind(
    code: &ffi::Module,
    mut ranges: Ranges,
    program: &mut dxil::Program,
    diagnostics: &mut Vec<Diagnostic>,
) -> Bindings {
    let reserved = std::mem::take(&mut ranges.reserved);
    let ranges = ranges.into_list();
    let usages = usages(code, ranges.len());
    let mut bindings = Bindings { ranges: vec![None; ranges.len()], spans: Default::default(), explicit: Vec::new() };
    let mut declared = Vec::new();
    for (number, (range, usage)) in ranges.into_iter().zip(usages).enumerate() {
        let is_live = usage.is_used || range.declaration().is_some_and(|it| it.liveness == Liveness::Always);
        let Some(properties) = range.properties().filter(|_| is_live) else { continue };
        let properties = ResourceProperties { has_counter: usage.uses_counter, ..properties };
        bindings.ranges[number] = Some(Bound { properties, id: None, is_passed: matches!(range, Range::Passed(_)) });
        if let Range::Declared(mut declaration) = range {
            declaration.resource.properties = properties;
            mark_indexed(&mut declaration.resource.contents, &usage.indexed_variables);
            declared.push((number, declaration));
        }
    }
    declared.sort_by_key(|(_, declaration)| declaration.rank);

    let mut symbols = FxHashMap::default();
    for (number, declaration) in declared {
        let Declaration { mut resource, span, fault, .. } = *declaration;
        diagnostics.extend(fault);
        // Only a library has a global variable for each resource.
        let symbol = resource.global.filter(|_| program.model.is_library());
        resource.global = symbol.map(|symbol| unique(symbol, &mut symbols));
        let properties = resource.properties;
        bindings.ranges[number] =
            Some(Bound { properties, id: Some(program.resources.push(resource)), is_passed: false });
        bindings.spans[properties.class as usize].push(span);
    }
    distinguish_structs(&mut program.resources);

    let explicit = program.resources.iter().filter(|(_, resource)| resource.binding.is_assigned());
    bindings.explicit.extend(explicit.map(|(id, resource)| (resource.properties.class, id)));
    let errors = binding_space(program).map(|space| program.resources.allocate(space, &reserved));
    for error in errors.into_iter().flatten() {
        let mut diagnostic = Diagnostic::error(bindings.span(error.class, error.id), error.message);
        if let Some(other) = error.other {
            diagnostic = diagnostic.with_label(bindings.span(error.class, other), "this is in the way");
        }
        diagnostics.push(diagnostic);
    }
    bindings
}

/// Two buffers may have one name. Each further one gets one more dot after it, which no name in the source ends in.
fn unique(symbol: String, counts: &mut FxHashMap<String, usize>) -> String {
    let count = counts.entry(symbol.clone()).or_default();
    let dots = ".".repeat(*count);
    *count += 1;
    symbol + &dots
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
fn binding_space(program: &dxil::Program) -> Option<u32> {
    program.options.auto_binding_space.or((!program.model.is_library()).then_some(0))
}

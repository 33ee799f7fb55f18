//! Runs the validator on a fresh module, and points each broken rule at the input.

use dxil::root_signature::RootSignature;
use dxil::validate::{self, Blame, Fault, Place};
use hlsl::{Diagnostic, Span};

use super::registers::Bindings;
use crate::ffi::LocationId;
use crate::ir::Locations;

/// An error for each resource that the shader's own root signature does not cover.
pub fn root_signature(program: &dxil::Program, bindings: &Bindings) -> Vec<Diagnostic> {
    let bytes = program.sole_entry().and_then(|entry| entry.root_signature.as_deref());
    let Some(Ok(root_signature)) = bytes.map(RootSignature::deserialize) else { return Vec::new() };
    let errors = program.resources.iter().filter_map(|(id, resource)| {
        let message = root_signature.check_resource(program.model.stage, resource).err()?;
        Some(Diagnostic::error(bindings.span(resource.properties.class, id as usize), message))
    });
    errors.collect()
}

/// The errors of the input; or, if it has none, the first fault that only the compiler can have caused.
pub fn module(
    module: &dxil::Module,
    program: &dxil::Program,
    bindings: &Bindings,
    locations: &Locations,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    // Compiled code may come from anywhere, and so may break any rule.
    let is_compiled = !matches!(locations, Locations::Source { .. });
    let is_of_input = |fault: &Fault| is_compiled || fault.rule.blame() == Blame::Source;
    let (faults, bugs): (Vec<_>, Vec<_>) = validate::module(module, program).into_iter().partition(is_of_input);
    let error_of = |fault| error(fault, module, bindings, locations);
    if let Some(bug) = bugs.first().filter(|_| faults.is_empty()) {
        return Err(error_of(bug));
    }
    let mut errors: Vec<Diagnostic> = Vec::new();
    for error in faults.iter().map(error_of) {
        // Inlining and unrolling repeat a mistake.
        if !errors.iter().any(|other| other.span == error.span && other.message == error.message) {
            errors.push(error);
        }
    }
    Ok(errors)
}

fn error(fault: &Fault, module: &dxil::Module, bindings: &Bindings, locations: &Locations) -> Diagnostic {
    let span = match (fault.place, locations) {
        (Place::Instruction(function, id), _) => {
            return locations.error(module[function][id].location.map(LocationId), fault.to_string());
        }
        (Place::Function(function), Locations::Source { tree, table, .. }) => {
            let located = module[function].instructions.iter().rev().filter_map(|it| it.location.map(LocationId));
            table.own_function(located).map(|function| tree[function].span).unwrap_or_default()
        }
        (Place::Resource(class, id), _) => bindings.span(class, id),
        (Place::Function(_) | Place::Program, _) => Span::default(),
    };
    Diagnostic::error(span, fault.to_string())
}

//! Runs the validator on a fresh module, and points each broken rule at the source.

use dxil::validate::{self, Blame, Fault, Place};
use hlsl::{Diagnostic, hir};

use crate::codegen::Locations;
use crate::codegen::describe::Described;

/// What leads from the parts of a module back to the source.
pub(super) struct Origins<'a> {
    pub source: &'a hir::Program,
    pub locations: &'a Locations,
    pub resources: &'a [Option<Described>],
}

impl Origins<'_> {
    /// The errors of the source; or, if it has none, the first fault that only the compiler can have caused.
    pub fn validate(&self, module: &dxil::Module, program: &dxil::Program) -> Result<Vec<Diagnostic>, Diagnostic> {
        let (faults, bugs): (Vec<_>, Vec<_>) =
            validate::module(module, program).into_iter().partition(|fault| fault.rule.blame() == Blame::Source);
        if let Some(bug) = bugs.first().filter(|_| faults.is_empty()) {
            return Err(self.error(module, bug));
        }
        let mut errors: Vec<Diagnostic> = Vec::new();
        for error in faults.iter().map(|fault| self.error(module, fault)) {
            // Inlining and unrolling repeat a mistake.
            if !errors.iter().any(|other| (other.span, &other.message) == (error.span, &error.message)) {
                errors.push(error);
            }
        }
        Ok(errors)
    }

    fn error(&self, module: &dxil::Module, fault: &Fault) -> Diagnostic {
        let span = match fault.place {
            Place::Instruction(function, id) => {
                return self.locations.error(module[function][id].location, fault.to_string());
            }
            Place::Function(function) => {
                let locations = module[function].instructions.iter().rev().filter_map(|it| it.location);
                self.locations.own_function(locations).map(|function| self.source[function].span)
            }
            Place::Resource(class, id) => {
                let mut resources = self.resources.iter().flatten();
                resources.find(|it| (it.properties.class, it.id) == (class, Some(id as u32))).map(|it| it.span)
            }
            Place::Program => None,
        };
        Diagnostic::error(span.unwrap_or_default(), fault.to_string())
    }
}

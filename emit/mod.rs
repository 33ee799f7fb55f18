//! From a legal [`Unit`](ir::Unit) to DXIL: registers, export, validation and debug information.

mod debug;
mod distinct;
mod export;
mod registers;
mod validation;

use hlsl::Diagnostic;

use crate::ffi;
use crate::ir::{self, Locations, Ranges, Settings};
pub use registers::Bindings;

/// A program in DXIL, with what leads from it back to its input.
pub struct Emitted<'a> {
    pub module: dxil::Module,
    pub program: dxil::Program,
    bindings: Bindings,
    debug_values: Vec<export::Note>,
    locations: &'a Locations<'a>,
}

/// Adds the resources that `code` uses to `program`, and gives them registers. Mistakes go to `diagnostics`.
pub fn bind(
    code: &ffi::Module,
    ranges: Ranges,
    program: &mut dxil::Program,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Bindings {
    let bindings = registers::bind(code, ranges, program, diagnostics);
    if !settings.skip_validation && !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.extend(validation::root_signature(program, &bindings));
    }
    bindings
}

impl<'a> Emitted<'a> {
    /// Translates legal `code`, and computes the flags and metadata that follow from it.
    pub fn export(
        code: &ffi::Module,
        mut program: dxil::Program,
        bindings: Bindings,
        locations: &'a Locations,
    ) -> ir::Result<Self> {
        let (mut module, debug_values) = export::export(code, &program, &bindings)?;
        dxil::metadata::finish(&mut module, &mut program);
        Ok(Self { module, program, bindings, debug_values, locations })
    }

    /// The errors of the input; or, if it has none, the first fault that only the compiler can have caused.
    pub fn validate(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        validation::module(&self.module, &self.program, &self.bindings, self.locations)
    }

    /// The module with its debug information. The program is written before this, so `-Zi` cannot change it.
    pub fn into_debug_module(mut self, is_optimized: bool) -> (dxil::Module, dxil::Program) {
        debug::add(&mut self.module, &self.debug_values, self.locations, is_optimized);
        (self.module, self.program)
    }
}

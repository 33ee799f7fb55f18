//! Export: legal LLVM IR becomes a [`dxil::Module`].
//!
//! Export optimises nothing and rejects no program. What DXIL cannot express is a fault of the passes before it.

mod calls;
mod function;
mod handles;
mod memory;
mod notes;
mod values;

use dxil::Program;
use dxil::ir::{self, Attribute, FunctionId, Keyword, MetadataId};
use rustc_hash::FxHashMap;

use super::registers::Bindings;
use crate::ffi;
use crate::ir::{Failure, Result};
use calls::Target;
use function::FunctionExporter;
pub use notes::{Note, Noted, notes_of};

pub const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// LLVM IR that DXIL cannot express.
fn illegal(problem: &str, value: ffi::Value) -> Failure {
    Failure::bug(value.location(), format!("{problem}: {value}"))
}

/// Exports the defined functions and all that they use. The notes are for debug information.
pub fn export(llvm: &ffi::Module, program: &Program, bindings: &Bindings) -> Result<(ir::Module, Vec<Note>)> {
    let mut exporter = Exporter {
        module: ir::Module::new(program.options.native_16bit),
        program,
        bindings,
        layout: llvm.layout(),
        types: FxHashMap::default(),
        constants: FxHashMap::default(),
        targets: FxHashMap::default(),
        resource_globals: FxHashMap::default(),
        notes: Vec::new(),
    };
    let producer = exporter.module.md_string(PRODUCER);
    let producer = exporter.module.md_node([producer]);
    exporter.module.set_named("llvm.ident", vec![producer]);

    let definitions: Vec<_> = llvm.definitions().map(|it| Ok((it, exporter.declare(it)?))).collect::<Result<_>>()?;
    for (function, id) in definitions {
        FunctionExporter::export(&mut exporter, function, id)?;
    }
    Ok((exporter.module, exporter.notes))
}

/// The module so far, and what LLVM's types and module-level values have become in it.
struct Exporter<'a> {
    module: ir::Module,
    program: &'a Program,
    bindings: &'a Bindings,
    layout: ffi::Layout<'a>,
    types: FxHashMap<ffi::Type<'a>, ir::TypeId>,
    constants: FxHashMap<ffi::Value<'a>, ir::Value>,
    targets: FxHashMap<ffi::Function<'a>, Target>,
    /// In a library, the global variable behind each resource, by name.
    resource_globals: FxHashMap<&'a str, ir::GlobalId>,
    notes: Vec<Note>,
}

impl<'a> Exporter<'a> {
    /// Declares one of the user's functions.
    fn declare(&mut self, function: ffi::Function<'a>) -> Result<FunctionId> {
        let result = self.ty(function.ty().result())?;
        let parameters = (0..).zip(function.parameters()).map(|(index, parameter)| match function.pointee(index) {
            Some(pointee) => self.pointer_like(parameter, pointee),
            None => self.ty(parameter.ty()),
        });
        let parameters = parameters.collect::<Result<_>>()?;
        let mut declared = ir::Function::new(&mut self.module.types, function.name(), result, parameters);
        declared.linkage = values::linkage(function.linkage());
        let keywords = [
            (Keyword::NoInline, function.has_attribute(ffi::Attribute::NoInline)),
            (Keyword::NoUnwind, self.program.model.is_library()),
        ];
        let keywords = keywords.into_iter().filter(|&(_, applies)| applies).map(|(word, _)| Attribute::Keyword(word));
        let strings = function.string_attributes().into_iter().map(|(key, value)| Attribute::String(key, value));
        declared.attributes.function = keywords.chain(strings).collect();
        let id = self.module.add_function(declared);
        self.targets.insert(function, Target::Function(id));
        Ok(id)
    }

    /// The node `!{i32 1}`, which switches on an attachment such as `dx.precise`.
    fn enabling_node(&mut self) -> MetadataId {
        let one = self.module.md_i32(1);
        self.module.md_node([one])
    }
}

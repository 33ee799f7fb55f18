//! The `dx.*` named metadata: a [`Program`] written into its module, and read back.

mod annotations;
mod read;
pub(crate) mod tags;
mod tree;
mod types;
mod write;

use std::fmt;

pub use read::read;
pub(crate) use read::read_counters;
pub use types::symbol_type;
pub use write::{Detail, write};

use crate::analysis::{self, Counters};
use crate::ir::Function;
use crate::{Module, Program, ValidatorVersion, flags};

/// Derives what `program` records about the final instructions, and writes its metadata into `module`.
pub fn finish(module: &mut Module, program: &mut Program) {
    analysis::mark_usage(module, program);
    program.flags = flags::of_module(module, program);
    if program.validator.at_least(1) {
        program.view_id_state = analysis::view_id_state(module, program);
    }
    // Runtimes older than validator 1.5 look for reflection data in the program itself.
    write(module, program, if program.validator.at_least(5) { Detail::Runtime } else { Detail::Reflection });
}

/// The module of the STAT part: all names and types, and no code.
pub(crate) fn reflection_module(module: &Module, program: &Program) -> Module {
    let mut reflection = Module::new(module.native_16_bit);
    for (_, function) in module.definitions() {
        let declaration = Function::new(&mut reflection.types, &function.name, crate::ir::TypeId::VOID, Vec::new());
        reflection.add_function(declaration);
    }
    if let Some(creator) = creator(module) {
        tree::set_named(&mut reflection, tags::IDENT, [tree::tuple![creator]]);
    }
    // Reflection reads this module whatever the validator, so it has every field.
    let program = Program { validator: ValidatorVersion::NONE, ..program.clone() };
    write(&mut reflection, &program, Detail::Reflection);
    let counters = Counters::of(module);
    let pairs = counters.0.iter().flat_map(|(name, &count)| [name.into(), count.into()]);
    tree::set_named(&mut reflection, tags::COUNTERS, [tree::Tree::Node(pairs.collect())]);
    reflection
}

/// The name of the compiler that made a module.
pub fn creator(module: &Module) -> Option<&str> {
    let &node = module.named(tags::IDENT).first()?;
    module.md_as_str((*module.md_operands(node)?.first()?)?)
}

/// Metadata or a container part that does not have the form that DXIL prescribes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed(pub String);

impl Malformed {
    pub(crate) fn new(what: impl Into<String>) -> Self {
        Self(what.into())
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Malformed {}

//! Where in a module of LLVM IR the code of an imported unit stood.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::ffi::{LocationId, Value};

/// The instructions of the input, which stay as they were read.
#[derive(Default)]
pub struct ModuleLocations<'f> {
    instructions: Vec<Value<'f>>,
    ids: FxHashMap<Value<'f>, LocationId>,
}

impl<'f> ModuleLocations<'f> {
    pub fn add(&mut self, instruction: Value<'f>) -> LocationId {
        *self.ids.entry(instruction).or_insert_with(|| {
            self.instructions.push(instruction);
            LocationId::new(self.instructions.len() - 1)
        })
    }

    /// A message that names an instruction and its function.
    pub fn describe(instruction: Value, problem: &str) -> String {
        format!("in function `{}`: {problem}: `{instruction}`", instruction.block().function().name())
    }

    /// The same for the instruction of the input that `copy` comes from, if that is known.
    pub fn about(&self, copy: Value, problem: &str) -> String {
        copy.location().map_or_else(|| Self::describe(copy, problem), |id| Self::describe(self[id], problem))
    }
}

impl<'f> Index<LocationId> for ModuleLocations<'f> {
    type Output = Value<'f>;

    fn index(&self, id: LocationId) -> &Value<'f> {
        &self.instructions[id.index()]
    }
}

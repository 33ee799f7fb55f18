//! Remembers where the linked code stood in its libraries, whose debug information then describes the result.

use dxil::ir::{Instruction, InstructionId, Value};

use super::function::Body;
use super::{Definition, Linker};
use crate::ffi::LocationId;
use crate::ir::{LibraryLocation, LibraryPiece};

impl Linker<'_> {
    /// Starts a function of the result. What comes before its own code is at its first line.
    pub(super) fn begin_origins(&mut self, function: Definition, symbol: &str) {
        let Definition(library, id) = function;
        self.origins.functions.push((symbol.to_owned(), library, id));
        let module = &self.libraries[library].module;
        let first = module[id].instructions.iter().find_map(|instruction| module.debug_location(instruction));
        self.set_origin(first.map(|location| LibraryLocation { library, location, call: None }));
    }

    /// The location of the instructions that follow, if they have a line.
    pub(super) fn origin(&self) -> Option<LocationId> {
        self.origins.locations.last()?.map(|_| LocationId::new(self.origins.locations.len() - 1))
    }

    /// Goes back to a location that [`Self::origin`] gave.
    pub(super) fn return_to(&mut self, location: Option<LocationId>) {
        self.set_origin(location.and_then(|id| self.origins.locations[id.index()]));
    }

    fn set_origin(&mut self, origin: Option<LibraryLocation>) {
        if self.origins.locations.last().unwrap_or(&None) != &origin {
            self.b.set_location(LocationId::new(self.origins.locations.len()));
            self.origins.locations.push(origin);
        }
    }
}

impl Body<'_, '_> {
    /// An instruction without a line stays with the one before, which in a library without any is the call.
    pub(super) fn locate(&mut self, instruction: &Instruction) {
        if let Some(location) = self.module.debug_location(instruction) {
            self.linker.set_origin(Some(LibraryLocation { library: self.library, location, call: self.call }));
        }
    }

    /// Passes on what a library says of a variable. Nothing is imported for that alone, so the program stays the same.
    pub(super) fn describe(&mut self, id: InstructionId) {
        let (Some(location), Some(&Definition(library, function))) = (self.linker.origin(), self.linker.calls.last())
        else {
            return;
        };
        let instruction = &self.code[id];
        let is_at_hand = |&value: &Value| {
            matches!(value, Value::Argument(_) | Value::Instruction(_))
                || self.module.as_int(value).is_some()
                || self.module.types.is_float(self.type_of(value))
        };
        let lanes = instruction.operands.first().copied().filter(is_at_hand).and_then(|value| self.value(value).ok());
        let value = match lanes.as_deref() {
            Some(&[scalar]) => scalar,
            _ => self.linker.llvm.context().i32().undef(),
        };
        self.linker.b.describe(self.linker.origins.pieces.len() as u32, value);
        self.linker.origins.pieces.push(LibraryPiece { library, function, instruction: id, location });
    }
}

//! Remembers where the linked code stood in its libraries, whose debug information then describes the result.

use dxil::ir::{DebugLocation, FunctionId, Instruction, InstructionId, Value};

use super::function::Body;
use super::{Definition, Linker};

/// What the locations and notes of a linked module are indices into.
#[derive(Default)]
pub struct Origins {
    /// `None` is for code that has no line.
    pub locations: Vec<Option<Origin>>,
    /// The calls of `llvm.dbg.value` and `llvm.dbg.declare`.
    pub pieces: Vec<PieceOrigin>,
    /// The name of each function of the result, with the library and function that it is made from.
    pub functions: Vec<(String, usize, FunctionId)>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Origin {
    pub library: usize,
    pub location: DebugLocation,
    /// The location of the call that the linker inlined.
    pub call: Option<u32>,
}

pub struct PieceOrigin {
    pub library: usize,
    pub function: FunctionId,
    pub instruction: InstructionId,
    pub location: u32,
}

impl Linker<'_> {
    /// Starts a function of the result. What comes before its own code is at its first line.
    pub(super) fn begin_origins(&mut self, function: Definition, symbol: &str) {
        let Definition(library, id) = function;
        self.origins.functions.push((symbol.to_owned(), library, id));
        let module = &self.libraries[library].module;
        let first = module[id].instructions.iter().find_map(|instruction| module.debug_location(instruction));
        self.set_origin(first.map(|location| Origin { library, location, call: None }));
    }

    /// The location of the instructions that follow, if they have a line.
    pub(super) fn origin(&self) -> Option<u32> {
        self.origins.locations.last()?.map(|_| self.origins.locations.len() as u32 - 1)
    }

    /// Goes back to a location that [`Self::origin`] gave.
    pub(super) fn return_to(&mut self, location: Option<u32>) {
        self.set_origin(location.and_then(|id| self.origins.locations[id as usize]));
    }

    fn set_origin(&mut self, origin: Option<Origin>) {
        if self.origins.locations.last().unwrap_or(&None) != &origin {
            self.b.set_location(self.origins.locations.len() as u32);
            self.origins.locations.push(origin);
        }
    }
}

impl Body<'_, '_> {
    /// An instruction without a line stays with the one before, which in a library without any is the call.
    pub(super) fn locate(&mut self, instruction: &Instruction) {
        if let Some(location) = self.module.debug_location(instruction) {
            self.linker.set_origin(Some(Origin { library: self.library, location, call: self.call }));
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
        self.linker.origins.pieces.push(PieceOrigin { library, function, instruction: id, location });
    }
}

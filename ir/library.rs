//! Compiled libraries, and where in them the code of a linked unit stood.

use dxil::ir::{DebugLocation, FunctionId, InstructionId};

use crate::ffi::LocationId;

pub struct Library {
    pub path: String,
    pub module: dxil::Module,
    pub program: dxil::Program,
}

/// What the locations and debug values of a linked module are indices into.
#[derive(Default)]
pub struct LibraryLocations {
    /// `None` is for code that has no line.
    pub locations: Vec<Option<LibraryLocation>>,
    /// The calls of `llvm.dbg.value` and `llvm.dbg.declare`.
    pub pieces: Vec<LibraryPiece>,
    /// The name of each function of the result, with the library and function that it is made from.
    pub functions: Vec<(String, usize, FunctionId)>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LibraryLocation {
    pub library: usize,
    pub location: DebugLocation,
    /// The location of the call that the linker inlined.
    pub call: Option<LocationId>,
}

pub struct LibraryPiece {
    pub library: usize,
    pub function: FunctionId,
    pub instruction: InstructionId,
    pub location: LocationId,
}

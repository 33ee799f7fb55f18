//! What the stages agree on: the [`Unit`], how DXIL's operations and our markers are spelled in LLVM IR, and the
//! analyses that more than one stage needs.

pub mod dependence;
mod failure;
mod foreign;
pub mod graph;
mod library;
pub mod lists;
mod location;
pub mod opcodes;
mod range;
mod references;
mod settings;
pub mod storage;
mod unit;
pub mod vocabulary;

pub use failure::{Blame, Failure, Result};
pub use foreign::ModuleLocations;
pub use library::{Library, LibraryLocation, LibraryLocations, LibraryPiece};
pub use location::{Location, Piece, PieceKind, Scope, ScopeId, SourceLocations};
pub use range::{Declaration, Liveness, Range, RangeId, Ranges};
pub use settings::{Settings, Target};
pub use unit::{Locations, Unit};

//! Compiles HLSL to signed DXIL.

mod codegen;
mod driver;
#[allow(unsafe_code)]
mod ffi;
mod passes;

#[doc(hidden)]
pub use driver::cli::main;
pub use driver::{
    Artifact, Compiler, FileLoader, FileSystem, Location, Message, Note, Options, Output, Severity, Status, UsageError,
};

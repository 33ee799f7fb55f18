//! Options, the compile sequence and its outputs.

mod build;
pub(crate) mod cli;
mod company;
mod compile;
mod containers;
mod debug;
mod files;
mod finish;
mod link;
mod llvm;
mod message;
mod opt;
pub(crate) mod options;
pub mod original;
mod output;
mod package;
mod paths;
mod record;
mod replace;
mod shared;
mod source;
mod stages;
mod text_formats;
mod write;

pub use compile::Compiler;
pub use files::{FileLoader, FileSystem};
pub use message::{Location, Message, Note, Severity};
pub use options::{Options, UsageError};
pub use output::{Artifact, Output, Status};

//! Compiles HLSL to signed DXIL.
//!
//! [`Options`] are dxc's arguments. A [`Compiler`] gets its sources from a [`FileLoader`] and returns an [`Output`];
//! it neither prints nor writes files, and turns a panic into an error.
//!
//! ```
//! use std::collections::HashMap;
//! use hlslc::{Artifact, Compiler, Options};
//!
//! let files = HashMap::from([
//!     ("tint.hlsl".to_owned(), "#include \"color.h\"\nfloat4 main() : SV_Target { return color * GAIN; }"),
//!     ("color.h".to_owned(), "float4 color;"),
//! ]);
//! let options = Options::parse(["-T", "ps_6_0", "-D", "GAIN=2", "tint.hlsl"])?.with(Artifact::ReflectionJson);
//! let output = Compiler::new(files).compile(&options);
//!
//! assert!(output.object().is_some_and(|container| container.starts_with(b"DXBC")));
//! assert!(output.get(Artifact::ReflectionJson).is_some());
//! assert_eq!(output.dependencies, ["tint.hlsl", "color.h"]);
//! # Ok::<(), hlslc::UsageError>(())
//! ```
//!
//! # Hot reloading
//!
//! Watch [`Output::dependencies`] and [`Output::absent`], which are filled in after a failure too. When one changes,
//! compile with a new [`Compiler`], since each remembers the files that it has read, and keep the old shader if the new
//! one has errors.
//!
//! ```
//! use hlslc::{Compiler, FileSystem, Options};
//!
//! let folder = tempfile::tempdir()?;
//! let options = Options::parse(["-T", "ps_6_0", "sky.hlsl"])?;
//! let mut shader = Vec::new();
//! let mut reload = || {
//!     let output = Compiler::new(FileSystem::new(folder.path())).compile(&options);
//!     if let Some(container) = output.object() {
//!         shader = container.to_vec();
//!     }
//!     output.messages
//! };
//!
//! std::fs::write(folder.path().join("sky.hlsl"), "float4 main() : SV_Target { return 1; }")?;
//! assert!(reload().is_empty());
//!
//! std::fs::write(folder.path().join("sky.hlsl"), "float4 main() : SV_Target {\n    return blue;\n}")?;
//! let errors = reload();
//! eprintln!("{}", errors[0]);
//! assert_eq!(errors[0].location.as_ref().map(|at| at.line), Some(2));
//! assert!(shader.starts_with(b"DXBC"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod driver;
mod emit;
#[allow(unsafe_code)]
mod ffi;
mod import;
mod ir;
mod lower;
mod passes;

#[doc(hidden)]
pub use driver::cli::main;
pub use driver::{
    Artifact, Compiler, FileLoader, FileSystem, Location, Message, Note, Options, Output, Severity, Status, UsageError,
    original,
};
#[doc(hidden)]
pub use ffi::Allocator;

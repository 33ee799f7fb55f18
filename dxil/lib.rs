//! DXIL: its typed IR, bitcode and container. It knows nothing of LLVM 22 or HLSL.

#![deny(missing_docs)]

pub mod analysis;
pub mod bitcode;
pub mod container;
pub mod debug;
pub mod disassemble;
pub mod flags;
#[doc(hidden)]
pub mod graph;
pub mod ir;
pub mod metadata;
pub mod op;
pub mod program;
pub mod reflect;
pub mod root_signature;
pub mod signature;
pub mod validate;

pub use ir::Module;
pub use op::Op;
pub use program::{Program, ShaderModel, Stage, ValidatorVersion};

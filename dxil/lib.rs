//! DXIL: its typed IR, bitcode and container. It knows nothing of LLVM 22 or HLSL.

pub mod analysis;
pub mod container;
pub mod flags;
pub mod metadata;
pub mod program;
pub mod reflect;
pub mod root_signature;
pub mod signature;

pub use program::{Program, ShaderModel, Stage, ValidatorVersion};

pub mod bitcode;
pub mod debug;
pub mod disassemble;
pub mod ir;
pub mod op;
pub mod validate;

pub use ir::Module;
pub use op::Op;

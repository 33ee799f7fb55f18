//! LLVM 3.7 bitcode, the encoding of a DXIL module.

mod codes;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::{ReadError, read};
pub(crate) use write::Numbering;
pub use write::write;

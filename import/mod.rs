//! The front ends whose input is compiled code.

mod link;
pub mod llvm;

pub use link::link;

/// The most calls inside one another, and the most instructions that inlining may make.
const MAX_DEPTH: usize = 256;
const MAX_INSTRUCTIONS: usize = 4 << 20;

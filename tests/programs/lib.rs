//! Generates well-defined HLSL programs, computes their results, and checks that a compiler's output agrees.

mod check;
mod evaluate;
mod generate;
mod print;
mod program;
mod shrink;

pub use check::{Checker, Finding};

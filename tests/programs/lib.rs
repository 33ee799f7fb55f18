//! Generates well-defined HLSL programs, computes their results, and checks that a compiler's output agrees.

mod arithmetic;
mod check;
mod evaluate;
mod generate;
mod layout;
mod print;
mod program;
mod shrink;

pub use check::{Checker, Finding};

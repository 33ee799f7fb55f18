//! Generates well-defined HLSL programs, computes their results, and checks that a compiler's output agrees.

mod check;
mod floats;
mod general;
mod names;
mod subject;

pub use check::{Checker, Family, Finding};

//! The front ends whose input is compiled code.

mod link;

pub use link::link;

//! The `hlslc` program.

fn main() {}

//! Debug information: what tells a debugger where each instruction and variable came from.

pub(crate) mod dwarf;

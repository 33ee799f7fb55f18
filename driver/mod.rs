//! Options, the compile sequence and its outputs.

//! Disassembly: a container as the text that dxc prints.

mod function;
mod metadata;
mod module;
mod resources;
mod values;

//! The passes that remove what LLVM 22 makes and DXIL cannot hold.

mod memory;
mod resources;

use super::Pass;

pub const MEMORY: Pass = Pass { name: "legalize-memory", run: memory::run };
pub const RESOURCES: Pass = Pass { name: "legalize-resources", run: resources::run };

pub const PASSES: &[&Pass] = &[&MEMORY, &RESOURCES];

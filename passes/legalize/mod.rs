//! The passes that remove what LLVM 22 makes and DXIL cannot hold.

mod aggregates;
mod choices;
mod instructions;
mod integers;
mod intrinsics;
pub(super) mod memory;
mod pointers;
mod refine_types;
mod resources;

use super::Pass;

pub const AGGREGATES: Pass = Pass { name: "legalize-aggregates", run: aggregates::run };
pub const GUARD_RESOURCES: Pass = Pass { name: "guard-resources", run: resources::guard };
pub const INSTRUCTIONS: Pass = Pass { name: "legalize-instructions", run: instructions::run };
pub const INTEGERS: Pass = Pass { name: "legalize-integers", run: integers::run };
pub const INTRINSICS: Pass = Pass { name: "legalize-intrinsics", run: intrinsics::run };
pub const MEMORY: Pass = Pass { name: "legalize-memory", run: memory::run };
pub const POINTERS: Pass = Pass { name: "legalize-pointers", run: pointers::run };
pub const REFINE_TYPES: Pass = Pass { name: "refine-types", run: refine_types::run };
pub const RESOURCES: Pass = Pass { name: "legalize-resources", run: resources::run };

/// In an order in which none undoes another.
pub const PASSES: &[&Pass] = &[
    &GUARD_RESOURCES,
    &REFINE_TYPES,
    &MEMORY,
    &INTRINSICS,
    &AGGREGATES,
    &INTEGERS,
    &POINTERS,
    &INSTRUCTIONS,
    &RESOURCES,
];

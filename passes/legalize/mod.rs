//! The passes that remove what LLVM 22 makes and DXIL cannot hold.

mod aggregates;
mod choices;
mod handle_casts;
mod instructions;
mod integers;
mod intrinsics;
pub(super) mod memory;
mod open_choices;
mod pointers;
mod refine_types;
mod resources;
mod settle;
mod vectors;

pub(super) use instructions::is_dead_end;

use super::{Contents, Pass};

pub const AGGREGATES: Pass = Pass::new("legalize-aggregates", aggregates::run).only_for(Contents::AGGREGATES);
pub const CHOICES: Pass = Pass::new("legalize-choices", choices::run);
pub const CHOOSE_HANDLES: Pass = Pass::new("choose-handles", open_choices::run);
pub const GUARD_RESOURCES: Pass = Pass::new("guard-resources", resources::guard);
pub const HANDLE_CASTS: Pass = Pass::new("fold-handle-casts", handle_casts::run);
pub const INSTRUCTIONS: Pass = Pass::new("legalize-instructions", instructions::run);
pub const INTEGERS: Pass =
    Pass::new("legalize-integers", integers::run).only_for(Contents::OTHER_WIDTHS.union(Contents::VECTORS));
pub const INTRINSICS: Pass = Pass::new("legalize-intrinsics", intrinsics::run);
pub const MEMORY: Pass = Pass::new("legalize-memory", memory::run);
pub const POINTERS: Pass = Pass::new("legalize-pointers", pointers::run).only_for(Contents::MEMORY);
pub const REFINE_TYPES: Pass =
    Pass::new("refine-types", refine_types::run).only_for(Contents::MEMORY.union(Contents::OTHER_WIDTHS));
pub const RESOURCES: Pass = Pass::new("legalize-resources", resources::run);
pub const SETTLE_RESOURCES: Pass = Pass::new("settle-resources", settle::run).adding_nothing();
pub const WIDEN: Pass = Pass::new("widen-narrowed", integers::widen::run).only_for(Contents::I16);
pub const VECTORS: Pass = Pass::new("legalize-vectors", vectors::run).only_for(Contents::VECTORS);

/// In an order in which none undoes another.
pub const PASSES: &[&Pass] = &[
    &GUARD_RESOURCES,
    &REFINE_TYPES,
    &MEMORY,
    &VECTORS,
    &INTRINSICS,
    &AGGREGATES,
    &INTEGERS,
    &POINTERS,
    &INSTRUCTIONS,
    &RESOURCES,
];

/// Those that only a compile needs, and so are no part of `legalize`.
pub const COMPILE_PASSES: &[&Pass] = &[&CHOICES, &CHOOSE_HANDLES, &HANDLE_CASTS, &SETTLE_RESOURCES, &WIDEN];

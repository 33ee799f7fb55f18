//! The optimisations that LLVM cannot do, because it knows neither DXIL's operations nor a GPU's costs.

mod fold;
mod join_vectors;
mod narrow_loads;
mod unroll;

use super::Pass;

pub const FOLD: Pass = Pass { name: "fold-operations", run: fold::run };
pub const JOIN_VECTORS: Pass = Pass { name: "join-vectors", run: join_vectors::run };
pub const NARROW_LOADS: Pass = Pass { name: "narrow-loads", run: narrow_loads::run };
pub const UNROLL: Pass = Pass { name: "unroll", run: unroll::run };

pub const PASSES: &[&Pass] = &[&FOLD, &JOIN_VECTORS, &NARROW_LOADS, &UNROLL];

//! The optimisations that LLVM cannot do, because it knows neither DXIL's operations nor a GPU's costs.

mod arrays;
mod flatten;
mod fold;
mod join_vectors;
mod narrow_loads;
mod unroll;

use super::Pass;

pub const ARRAYS: Pass = Pass { name: "simplify-arrays", run: arrays::run };
pub const CHECK_UNROLLED: Pass = Pass { name: "check-unrolled", run: unroll::check };
pub const FLATTEN: Pass = Pass { name: "flatten", run: flatten::run };
pub const FOLD: Pass = Pass { name: "fold-operations", run: fold::run };
pub const JOIN_VECTORS: Pass = Pass { name: "join-vectors", run: join_vectors::run };
pub const NARROW_LOADS: Pass = Pass { name: "narrow-loads", run: narrow_loads::run };
pub const UNROLL: Pass = Pass { name: "unroll", run: unroll::run };

pub const PASSES: &[&Pass] = &[&ARRAYS, &CHECK_UNROLLED, &FLATTEN, &FOLD, &JOIN_VECTORS, &NARROW_LOADS, &UNROLL];

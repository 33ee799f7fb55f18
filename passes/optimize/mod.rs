//! The optimisations that LLVM cannot do, because it knows neither DXIL's operations nor a GPU's costs.

mod fold;
mod narrow_loads;
mod unroll;

use super::Pass;

pub const FOLD: Pass = Pass { name: "fold-operations", run: fold::run };
pub const NARROW_LOADS: Pass = Pass { name: "narrow-loads", run: narrow_loads::run };
pub const UNROLL: Pass = Pass { name: "unroll", run: unroll::run };

pub const PASSES: &[&Pass] = &[&FOLD, &NARROW_LOADS, &UNROLL];

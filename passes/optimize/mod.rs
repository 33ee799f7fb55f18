//! The optimisations that LLVM cannot do, because it knows neither DXIL's operations nor a GPU's costs, or that take it
//! too long.

mod array_loops;
mod arrays;
mod conditions;
mod copies;
mod dead;
mod flatten;
mod flow;
mod fold;
mod join_vectors;
mod loads;
mod narrow_loads;
mod share;
mod tables;
mod trips;
mod unroll;

pub use array_loops::is_surely_unrolled;
pub use arrays::has_fixed_local;

use super::{Contents, Pass};

pub const ARRAYS: Pass = Pass::new("simplify-arrays", arrays::run).only_for(Contents::MEMORY);
pub const CHECK_UNROLLED: Pass = Pass::new("check-unrolled", unroll::check);
pub const COUNT_TRIPS: Pass = Pass::new("count-trips", trips::run).adding_nothing();
pub const DEAD: Pass = Pass::new("remove-dead-code", dead::run).adding_nothing();
pub const FLATTEN: Pass = Pass::new("flatten", flatten::run).adding_nothing();
pub const FLOW: Pass = Pass::new("simplify-flow", flow::run).adding_nothing();
pub const FOLD: Pass = Pass::new("fold-operations", fold::run).adding_nothing();
pub const HIDE_CONDITIONS: Pass = Pass::new("hide-conditions", conditions::run).adding_nothing();
pub const JOIN_VECTORS: Pass =
    Pass::new("join-vectors", join_vectors::run).only_for(Contents::VECTORS).adding_nothing();
pub const NARROW_LOADS: Pass = Pass::new("narrow-loads", narrow_loads::run).adding_nothing();
pub const SHARE: Pass = Pass::new("share-values", share::run).adding_nothing();
pub const UNROLL: Pass = Pass::new("unroll", unroll::run);

pub const PASSES: &[&Pass] = &[
    &ARRAYS,
    &CHECK_UNROLLED,
    &COUNT_TRIPS,
    &DEAD,
    &FLATTEN,
    &FLOW,
    &FOLD,
    &HIDE_CONDITIONS,
    &JOIN_VECTORS,
    &NARROW_LOADS,
    &SHARE,
    &UNROLL,
];

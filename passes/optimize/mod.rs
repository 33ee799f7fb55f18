//! The optimisations that LLVM cannot do, because it knows neither DXIL's operations nor a GPU's costs, or that take it
//! too long.

mod array_loops;
mod arrays;
mod combine;
mod conditions;
mod copies;
mod dead;
mod flatten;
mod flow;
mod fold;
mod join_vectors;
mod loads;
mod merge_accesses;
mod moves;
mod narrow_loads;
mod overwritten;
mod reassociate;
mod share;
mod tables;
mod trips;
mod unroll;
mod whole_vectors;

pub use array_loops::is_surely_unrolled;
pub use arrays::{has_fixed_local, is_private_array};

use super::{Contents, Pass};

pub const ARRAYS: Pass = Pass::new("simplify-arrays", arrays::run).only_for(Contents::MEMORY);
pub const CHECK_UNROLLED: Pass = Pass::new("check-unrolled", unroll::check);
pub const COMBINE: Pass = Pass::new("combine", combine::run).adding_nothing();
pub const COUNT_TRIPS: Pass = Pass::new("count-trips", trips::run).adding_nothing();
pub const DEAD: Pass = Pass::new("remove-dead-code", dead::run).adding_nothing();
pub const FLATTEN: Pass = Pass::new("flatten", flatten::run).adding_nothing();
pub const FLOW: Pass = Pass::new("simplify-flow", flow::run).adding_nothing();
pub const FOLD: Pass = Pass::new("fold-operations", fold::run).adding_nothing();
pub const HIDE_CONDITIONS: Pass = Pass::new("hide-conditions", conditions::run).adding_nothing();
pub const HOIST: Pass = Pass::new("hoist-values", share::run_speculating).adding_nothing();
pub const JOIN_VECTORS: Pass =
    Pass::new("join-vectors", join_vectors::run).only_for(Contents::VECTORS).adding_nothing();
pub const MERGE_ACCESSES: Pass = Pass::new("merge-accesses", merge_accesses::run).adding_nothing();
pub const NARROW_LOADS: Pass = Pass::new("narrow-loads", narrow_loads::run).adding_nothing();
pub const REASSOCIATE: Pass = Pass::new("reassociate-integers", reassociate::run).adding_nothing();
pub const SHARE: Pass = Pass::new("share-values", share::run).adding_nothing();
pub const UNROLL: Pass = Pass::new("unroll", unroll::run);
pub const WHOLE_VECTORS: Pass = Pass::new("access-whole-vectors", whole_vectors::run).only_for(Contents::MEMORY);

pub const PASSES: &[&Pass] = &[
    &ARRAYS,
    &CHECK_UNROLLED,
    &COMBINE,
    &COUNT_TRIPS,
    &DEAD,
    &FLATTEN,
    &FLOW,
    &FOLD,
    &HIDE_CONDITIONS,
    &HOIST,
    &JOIN_VECTORS,
    &MERGE_ACCESSES,
    &NARROW_LOADS,
    &REASSOCIATE,
    &SHARE,
    &UNROLL,
    &WHOLE_VECTORS,
];

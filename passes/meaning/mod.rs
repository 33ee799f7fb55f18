//! The passes that keep LLVM from changing what a shader means.

mod fields;
mod inputs;
mod loop_exits;
mod loops;
mod lower_markers;
mod non_uniform;
mod precise;
mod precision;
mod undefined;
mod unset;

use super::{Contents, Pass};

pub const LOOPS: Pass = Pass::new("guard-loops", loops::run);
pub const SEPARATE_LOOPS: Pass = Pass::new("separate-loops", loop_exits::run).adding_nothing();
pub const NON_UNIFORM: Pass = Pass::new("propagate-non-uniform", non_uniform::run);
pub const PRECISE: Pass = Pass::new("propagate-precise", precise::run);
pub const GUARD_LOADS: Pass =
    Pass::new("guard-loads", undefined::guard_loads).only_for(Contents::MEMORY).adding_nothing();
pub const GUARD_FIELDS: Pass = Pass::new("guard-fields", fields::run).only_for(Contents::MEMORY).adding_nothing();
pub const GUARD_PRECISION: Pass = Pass::new("guard-precision", precision::run).only_for(Contents::I16);
pub const DEFINE_VALUES: Pass = Pass::new("define-values", undefined::define_values).adding_nothing();
pub const DEFINE_UNSET: Pass = Pass::new("define-unset", unset::define).adding_nothing();
pub const CHECK_UNSET: Pass = Pass::new("check-unset", unset::check).adding_nothing();
pub const EVALUATE_INPUTS: Pass = Pass::new("evaluate-inputs", inputs::run).adding_nothing();
pub const LOWER_MARKERS: Pass = Pass::new("lower-markers", lower_markers::run).adding_nothing();

pub const PASSES: &[&Pass] = &[
    &LOOPS,
    &SEPARATE_LOOPS,
    &NON_UNIFORM,
    &PRECISE,
    &GUARD_LOADS,
    &GUARD_FIELDS,
    &GUARD_PRECISION,
    &DEFINE_VALUES,
    &DEFINE_UNSET,
    &CHECK_UNSET,
    &EVALUATE_INPUTS,
    &LOWER_MARKERS,
];

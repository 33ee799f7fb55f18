//! The passes that keep LLVM from changing what a shader means.

mod loops;
mod lower_markers;
mod non_uniform;
mod precise;
mod undefined;

use super::Pass;

pub const LOOPS: Pass = Pass { name: "guard-loops", run: loops::run };
pub const NON_UNIFORM: Pass = Pass { name: "propagate-non-uniform", run: non_uniform::run };
pub const PRECISE: Pass = Pass { name: "propagate-precise", run: precise::run };
pub const GUARD_LOADS: Pass = Pass { name: "guard-loads", run: undefined::guard_loads };
pub const DEFINE_VALUES: Pass = Pass { name: "define-values", run: undefined::define_values };
pub const LOWER_MARKERS: Pass = Pass { name: "lower-markers", run: lower_markers::run };

pub const PASSES: &[&Pass] = &[&LOOPS, &NON_UNIFORM, &PRECISE, &GUARD_LOADS, &DEFINE_VALUES, &LOWER_MARKERS];

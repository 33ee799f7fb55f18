//! The optimisation pipeline, and the passes that legalize IR for DXIL.
//!
//! `meaning` keeps LLVM from changing what a shader does, `optimize` adds what LLVM cannot know about a GPU, and
//! `legalize` removes what DXIL cannot hold. `pipeline` puts them in order.

mod contents;
mod control;
mod crowds;
mod foreign;
mod legalize;
mod meaning;
mod optimize;
mod pass;
mod pipeline;
mod promote;
mod runner;
mod script;

pub use foreign::prepare_foreign;
pub use pipeline::run;
pub use runner::{PrintAfter, Report, Tracing};
pub use script::Script;

use crate::ir::{Failure, Ranges, Result};
use contents::Contents;
use pass::{Pass, Scope, Target};

//! Lowering: from the typed tree to a [`Unit`](crate::ir::Unit).
//!
//! One walk of the tree inlines every call, unrolls `[unroll]` loops, splits vectors, matrices and structs
//! into scalars, and builds SSA form. Constants fold on the way, so code that cannot run is never emitted.
//! From shader model 6.9, `vector` keeps some vectors whole.

mod access;
mod bit_fields;
mod builder;
mod call;
mod convert;
mod copy_out;
mod debug_values;
mod describe;
mod effects;
mod expression;
mod flow;
mod globals;
mod intrinsics;
mod limits;
mod location;
mod loops;
mod memory;
mod past_the_end;
mod place;
mod range;
mod record;
mod stages;
mod state;
mod statement;
mod syntax;
mod table;
mod uniform;
mod value;
mod variable;
mod vector;

pub use state::lower;
use state::{Codegen, Result};

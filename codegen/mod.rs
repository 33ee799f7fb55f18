//! From the typed tree to LLVM IR, and from legal LLVM IR to DXIL.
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
pub mod describe;
mod effects;
pub mod export;
mod expression;
mod flow;
mod generate;
mod globals;
mod intrinsics;
mod limits;
pub mod link;
mod location;
mod loops;
mod memory;
mod opcodes;
mod past_the_end;
mod place;
mod range;
mod record;
mod stages;
mod statement;
mod syntax;
mod table;
mod uniform;
mod value;
mod variable;
mod vector;
mod watch;

use generate::{Codegen, Result};
pub use generate::{Generated, generate};
pub use location::Locations;
pub use watch::{Piece, PieceKind};

//! What semantics mean, and how the elements of a signature are packed into registers.

mod pack;
mod semantic;

pub use pack::{Conflict, Packing, Registers, pack};
pub use semantic::{Interpretation, SignaturePoint, split_semantic};

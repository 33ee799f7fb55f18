//! What semantics mean, and how the elements of a signature are packed into registers.

mod pack;
mod semantic;

pub use pack::{Conflict, Packing, Registers, pack};
pub use semantic::{Interpretation, SignaturePoint, split_semantic};

use crate::Stage;

/// The number of registers in a signature.
pub const ROWS: u32 = 32;
pub(crate) const COMPONENTS: u32 = 4 * ROWS;
/// The number of registers that clip and cull distances may occupy together.
pub(crate) const DISTANCE_ROWS: u32 = 2;
/// The number of a geometry shader's output streams.
pub const STREAMS: u8 = 4;

pub(crate) fn stream_count(stage: Stage) -> u8 {
    if stage == Stage::Geometry { STREAMS } else { 1 }
}

//! Dead-store elimination within a block: a store that another replaces before anything could read it.

use rustc_hash::FxHashMap;

use crate::ffi::{Opcode, Value};

/// The latest store through each pointer, since memory was last read.
#[derive(Default)]
pub struct Stores<'a>(FxHashMap<Value<'a>, Value<'a>>);

impl<'a> Stores<'a> {
    /// Takes each instruction of a block in turn, and gives the store that it makes dead.
    pub fn pass(&mut self, instruction: Value<'a>, opcode: Opcode) -> Option<Value<'a>> {
        use Opcode::*;
        match opcode {
            Store if !instruction.is_volatile() && !instruction.is_atomic() => {
                let earlier = self.0.insert(instruction.operand(1), instruction)?;
                return (earlier.operand(0).ty() == instruction.operand(0).ty()).then_some(earlier);
            }
            _ if self.0.is_empty() => {}
            Call if !instruction.may_read_memory() && !instruction.has_side_effects() => {}
            // Clearing would take as long as the table once was large.
            Load | Store | AtomicRmw | CmpXchg | Fence | Call | Br | Switch | Ret | Unreachable => {
                *self = Self::default()
            }
            _ => {}
        }
        None
    }
}

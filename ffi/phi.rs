//! The view of a phi.

use std::ops::Deref;

use llvm_sys::core::*;

use super::bindings::{hlslc_remove_incoming, hlslc_set_incoming_block};
use super::{Block, Value};

/// A value that is known to be a phi.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Phi<'m>(pub(super) Value<'m>);

impl<'m> Value<'m> {
    pub fn as_phi(self) -> Option<Phi<'m>> {
        Value::non_null(unsafe { LLVMIsAPHINode(self.0) }).map(Phi)
    }

    /// For a value that was made as a phi, or whose opcode has been matched.
    #[track_caller]
    pub fn expect_phi(self) -> Phi<'m> {
        Phi(Value::new(self.checked(LLVMIsAPHINode)))
    }
}

impl<'m> Phi<'m> {
    /// Each entry's value, and the predecessor that it comes from.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Value<'m>, Block<'m>)> + DoubleEndedIterator {
        (0..self.operand_count()).map(move |index| {
            // This checks the index, since entries may have been removed meanwhile.
            let value = self.operand(index);
            (value, Block::new(unsafe { LLVMGetIncomingBlock(self.0.0, index) }))
        })
    }

    /// The index of the first entry for a predecessor.
    #[track_caller]
    pub fn index_of(self, predecessor: Block) -> u32 {
        self.incoming().position(|(_, from)| from == predecessor).expect("a phi covers each edge") as u32
    }

    /// The value on the edge from a predecessor.
    #[track_caller]
    pub fn value_from(self, predecessor: Block<'m>) -> Value<'m> {
        self.operand(self.index_of(predecessor))
    }

    pub fn add_incoming(self, mut value: Value, mut block: Block) {
        debug_assert_eq!(self.ty(), value.ty(), "incoming value of {}", self.0);
        unsafe { LLVMAddIncoming(self.0.0, &mut value.0, &mut block.0, 1) }
    }

    pub fn set_incoming(self, index: u32, value: Value, block: Block) {
        // This checks the index.
        self.set_operand(index, value);
        unsafe { hlslc_set_incoming_block(self.0.0, index, block.0) }
    }

    /// May reorder the other entries.
    pub fn remove_incoming(self, index: u32) {
        assert!(index < self.operand_count(), "there is no entry {index} in {}", self.0);
        unsafe { hlslc_remove_incoming(self.0.0, index) }
    }
}

impl<'m> Deref for Phi<'m> {
    type Target = Value<'m>;

    fn deref(&self) -> &Value<'m> {
        &self.0
    }
}

//! Basic blocks.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::bindings::*;
use super::prefetch::{AHEAD, prefetch};
use super::{Function, InModule, Opcode, Phi, Value, walk};

/// A basic block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Block<'m>(pub(super) LLVMBasicBlockRef, InModule<'m>);

impl Block<'_> {
    pub(super) fn new(raw: LLVMBasicBlockRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl<'m> Block<'m> {
    /// Small, and distinct among the blocks of a function.
    pub fn id(self) -> usize {
        unsafe { hlslc_block_id(self.0) as usize }
    }

    pub fn function(self) -> Function<'m> {
        Function::new(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    /// The current instruction may be erased.
    pub fn instructions(self) -> impl Iterator<Item = Value<'m>> {
        walk(unsafe { LLVMGetFirstInstruction(self.0) }, LLVMGetNextInstruction)
            .inspect(|&it| prefetch(it, AHEAD))
            .map(Value::new)
    }

    pub fn instructions_backwards(self) -> impl Iterator<Item = Value<'m>> {
        let last = unsafe { LLVMGetLastInstruction(self.0) };
        walk(last, LLVMGetPreviousInstruction).inspect(|&it| prefetch(it, -AHEAD)).map(Value::new)
    }

    pub fn first(self) -> Option<Value<'m>> {
        Value::non_null(unsafe { LLVMGetFirstInstruction(self.0) })
    }

    pub fn last(self) -> Option<Value<'m>> {
        Value::non_null(unsafe { LLVMGetLastInstruction(self.0) })
    }

    pub fn phis(self) -> impl Iterator<Item = Phi<'m>> {
        self.instructions().map_while(Value::as_phi)
    }

    pub fn first_after_phis(self) -> Option<Value<'m>> {
        self.instructions().find(|instruction| !instruction.is(Opcode::Phi))
    }

    pub fn terminator(self) -> Option<Value<'m>> {
        Value::non_null(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    /// One item for each edge.
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block<'m>> {
        self.terminator().into_iter().flat_map(Value::successors)
    }

    /// One item for each edge.
    pub fn predecessors(self) -> impl Iterator<Item = Block<'m>> {
        Value::new(unsafe { LLVMBasicBlockAsValue(self.0) })
            .users()
            .filter(|user| user.is_instruction())
            .map(Value::block)
    }

    /// Adds a block right after this one.
    pub fn insert_after(self) -> Block<'m> {
        let block = self.function().append_block();
        block.move_after(self);
        block
    }

    pub fn move_after(self, position: Block) {
        unsafe { LLVMMoveBasicBlockAfter(self.0, position.0) }
    }

    /// Appends this block to its only predecessor, if that has no other successor, and says whether it did.
    pub fn merge_into_predecessor(self) -> bool {
        unsafe { hlslc_merge_into_predecessor(self.0) }
    }

    /// Deletes a block whose values are unused, and sends the branches to it to `target`. Leaves phis as they are.
    pub fn replace_with(self, target: Block) {
        unsafe { hlslc_redirect_branches(self.0, target.0) };
        self.erase();
    }

    /// Deletes a block that nothing branches to and whose values are unused.
    pub fn erase(self) {
        unsafe { LLVMDeleteBasicBlock(self.0) }
    }
}

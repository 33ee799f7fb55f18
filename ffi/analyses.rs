//! LLVM's analyses of a function: dominators and loops.

use std::marker::PhantomData;

use llvm_sys::prelude::*;

use super::bindings::*;
use super::{Block, InModule};

/// Dominators and loops, as the running pass found them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Analyses<'m>(pub(super) *mut HlslcManager, InModule<'m>);

impl Analyses<'_> {
    pub(super) fn new(raw: *mut HlslcManager) -> Self {
        Self(raw, PhantomData)
    }
}

/// A natural loop. Unrolling it ends this handle, and those of the loops inside it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Loop<'m> {
    analyses: Analyses<'m>,
    header: Block<'m>,
}

fn block_or_none<'m>(raw: LLVMBasicBlockRef) -> Option<Block<'m>> {
    (!raw.is_null()).then_some(Block::new(raw))
}

impl<'m> Analyses<'m> {
    pub fn dominates(self, dominator: Block, block: Block) -> bool {
        unsafe { hlslc_dominates(self.0, dominator.0, block.0) }
    }

    pub fn immediate_dominator(self, block: Block<'m>) -> Option<Block<'m>> {
        block_or_none(unsafe { hlslc_immediate_dominator(self.0, block.0) })
    }

    /// The loops around a block, innermost first.
    pub fn loops_around(self, block: Block<'m>) -> impl Iterator<Item = Loop<'m>> {
        let innermost = block_or_none(unsafe { hlslc_loop_header(self.0, block.0) });
        let outer = move |inner: &Block| block_or_none(unsafe { hlslc_outer_loop_header(self.0, inner.0) });
        std::iter::successors(innermost, outer).map(move |header| Loop { analyses: self, header })
    }

    /// The loop that starts at a block.
    pub fn loop_at(self, header: Block<'m>) -> Option<Loop<'m>> {
        (unsafe { hlslc_loop_header(self.0, header.0) } == header.0).then_some(Loop { analyses: self, header })
    }
}

impl<'m> Loop<'m> {
    pub fn header(self) -> Block<'m> {
        self.header
    }

    /// The arguments by which the shim finds this loop.
    fn checked(self) -> (*mut HlslcManager, LLVMBasicBlockRef) {
        assert!(self.analyses.loop_at(self.header).is_some(), "the loop has been unrolled");
        (self.analyses.0, self.header.0)
    }

    /// Whether a block is in this loop, or in one inside it.
    pub fn contains(self, block: Block) -> bool {
        self.analyses.loops_around(block).any(|around| around.header == self.header)
    }

    /// Those of inner loops too.
    pub fn blocks(self) -> Vec<Block<'m>> {
        let (manager, header) = self.checked();
        let mut first = std::ptr::null();
        let count = unsafe { hlslc_loop_blocks(manager, header, &mut first) };
        // SAFETY: the loop holds this many, which are copied at once.
        unsafe { std::slice::from_raw_parts(first, count as usize) }.iter().copied().map(Block::new).collect()
    }

    /// How often the header runs before the first exit whose count is known is taken.
    pub fn trip_count(self) -> Option<u32> {
        let (manager, header) = self.checked();
        Some(unsafe { hlslc_trip_count(manager, header) }).filter(|&count| count != 0)
    }

    /// The most times that the header runs.
    pub fn max_trip_count(self) -> Option<u32> {
        let (manager, header) = self.checked();
        Some(unsafe { hlslc_max_trip_count(manager, header) }).filter(|&count| count != 0)
    }

    /// Replaces the loop by `count` copies of its body, and keeps the analyses up to date.
    pub fn unroll(self, count: u32) -> bool {
        let (manager, header) = self.checked();
        unsafe { hlslc_unroll(manager, header, count) }
    }
}

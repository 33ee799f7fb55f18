//! Which branches decide whether a block runs.

use crate::graph::{Tree, reverse_post_order};
use crate::ir::{BlockId, Function};

/// For each block, the blocks whose terminators directly decide whether it runs.
pub(super) fn deciding_blocks(function: &Function) -> Vec<Vec<BlockId>> {
    let later = post_dominators(function);
    let exit = function.block_ends.len();
    let mut deciders = vec![Vec::new(); exit];
    let mut last = vec![None; exit + 1];
    for block in function.blocks() {
        let decided = later.decided_by(block.index(), function.successors(block).map(BlockId::index), &mut last);
        decided.filter(|&node| node != exit).for_each(|node| deciders[node].push(block));
    }
    deciders
}

/// The root is the index after the last block, and stands for the exit.
fn post_dominators(function: &Function) -> Tree {
    let exit = function.block_ends.len();
    let is_last = |block: BlockId| function.successors(block).next().is_none();
    let mut earlier = function.predecessors();
    earlier.push(function.blocks().filter(|&block| is_last(block)).collect());
    let order = reverse_post_order(exit + 1, exit, |node| earlier[node].iter().map(|block| block.index()));
    Tree::new(exit + 1, &order, |node| {
        let block = BlockId::new(node);
        function.successors(block).map(BlockId::index).chain(is_last(block).then_some(exit))
    })
}

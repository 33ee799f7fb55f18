//! Which branches decide whether a block runs.

use crate::ir::{BlockId, Function};

/// For each block, the blocks whose terminators directly decide whether it runs.
pub(super) fn deciding_blocks(function: &Function) -> Vec<Vec<BlockId>> {
    let parents = post_dominators(function);
    let exit = function.block_ends.len();
    let mut deciders = vec![Vec::new(); exit];
    for block in function.blocks() {
        for successor in function.terminator(block).opcode.successors() {
            let mut runner = successor.index();
            while runner != parents[block.index()] && runner != exit {
                deciders[runner].push(block);
                runner = parents[runner];
            }
        }
    }
    deciders
}

/// The immediate post-dominator of each block. The index after the last block stands for the exit, and
/// is also the answer for blocks that never reach it.
fn post_dominators(function: &Function) -> Vec<usize> {
    let exit = function.block_ends.len();
    let successors = |block: usize| {
        let opcode = &function.terminator(BlockId::new(block)).opcode;
        opcode.successors().map(BlockId::index).chain(opcode.successors().next().is_none().then_some(exit))
    };
    let mut predecessors = vec![Vec::new(); exit + 1];
    for block in 0..exit {
        successors(block).for_each(|successor| predecessors[successor].push(block));
    }

    let mut order = Vec::new();
    let mut rank = vec![usize::MAX; exit + 1];
    let mut seen = vec![false; exit + 1];
    let mut stack = vec![exit];
    while let Some(&block) = stack.last() {
        match predecessors[block].pop() {
            Some(next) if !std::mem::replace(&mut seen[next], true) => stack.push(next),
            Some(_) => {}
            None => {
                rank[block] = order.len();
                order.push(block);
                stack.pop();
            }
        }
    }

    let mut parents = vec![None; exit + 1];
    parents[exit] = Some(exit);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in order.iter().rev().skip(1) {
            let common = successors(block).filter(|&successor| parents[successor].is_some()).reduce(|mut a, mut b| {
                while a != b {
                    let lower = if rank[a] < rank[b] { &mut a } else { &mut b };
                    *lower = parents[*lower].unwrap_or(exit);
                }
                a
            });
            changed |= std::mem::replace(&mut parents[block], common) != common;
        }
    }
    parents.into_iter().map(|parent| parent.unwrap_or(exit)).collect()
}

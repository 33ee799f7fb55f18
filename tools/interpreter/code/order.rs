//! Orders blocks so that each follows all that lead to it, and a loop is one unbroken run.

use dxil::graph::reverse_post_order;
use dxil::ir::{BlockId, Function};

use crate::value::scramble;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stop {
    Block(BlockId),
    /// Where the lanes that repeat the loop with this header wait for the others.
    LoopEnd(BlockId),
}

/// The reachable blocks of a function with reducible flow. A seed shuffles those whose order is free.
pub(super) fn stops(function: &Function, seed: Option<u64>) -> Vec<Stop> {
    let order = shuffled_order(function, seed);
    let mut rank = vec![None; function.block_ends.len()];
    order.iter().enumerate().for_each(|(index, block)| rank[block.index()] = Some(index));
    let predecessors = function.predecessors();
    // For each block, the ranks of the headers of its loops, outermost first.
    let mut loops = vec![Vec::new(); rank.len()];
    let mut keyed = Vec::new();
    for (own, &block) in order.iter().enumerate() {
        let is_inside = |other: &&BlockId| rank[other.index()] >= Some(own);
        let mut work: Vec<BlockId> = predecessors[block.index()].iter().filter(is_inside).copied().collect();
        if !work.is_empty() {
            loops[block.index()].push(own);
            keyed.push(([&loops[block.index()][..], &[usize::MAX]].concat(), Stop::LoopEnd(block)));
        }
        while let Some(member) = work.pop() {
            if loops[member.index()].last() != Some(&own) {
                loops[member.index()].push(own);
                work.extend(predecessors[member.index()].iter().filter(is_inside));
            }
        }
        keyed.push(([&loops[block.index()][..], &[own]].concat(), Stop::Block(block)));
    }
    keyed.sort();
    keyed.into_iter().map(|(_, stop)| stop).collect()
}

fn shuffled_order(function: &Function, seed: Option<u64>) -> Vec<BlockId> {
    let targets = |index| {
        let block = BlockId::new(index);
        let mut successors: Vec<BlockId> = function.terminator(block).opcode.successors().collect();
        if let Some(seed) = seed {
            successors.sort_by_key(|successor| scramble((seed, block, successor)));
        }
        successors.into_iter().rev().map(BlockId::index)
    };
    reverse_post_order(function.block_ends.len(), 0, targets).into_iter().map(BlockId::new).collect()
}

//! The shape of a function's control flow: dominators, loops and ways out.

use super::{Place, Report, Rule};
use crate::ir::{BlockId, Function, FunctionId, InstructionId};

const UNREACHED: u32 = u32::MAX;

pub(super) struct Flow {
    pub predecessors: Vec<Vec<BlockId>>,
    /// The position of each block in a reverse post-order.
    ranks: Vec<u32>,
    /// By rank: where the block comes in a walk of the dominator tree, and how many blocks it dominates.
    subtrees: Vec<(u32, u32)>,
}

impl Flow {
    pub fn of(function: &Function) -> Self {
        let order = function.reverse_post_order();
        let mut ranks = vec![UNREACHED; function.block_ends.len()];
        (0..).zip(&order).for_each(|(rank, block)| ranks[block.index()] = rank);
        let mut flow = Flow { predecessors: function.predecessors(), ranks, subtrees: vec![(0, 1); order.len()] };

        let parents = flow.immediate_dominators(&order);
        for rank in (1..order.len()).rev() {
            flow.subtrees[parents[rank] as usize].1 += flow.subtrees[rank].1;
        }
        let mut next_child = vec![1; order.len()];
        for (rank, &parent) in parents.iter().enumerate().skip(1) {
            let start = next_child[parent as usize];
            next_child[parent as usize] += flow.subtrees[rank].1;
            (flow.subtrees[rank].0, next_child[rank]) = (start, start + 1);
        }
        flow
    }

    /// By rank. Edges that go backwards are left out, as they change nothing where the flow is reducible.
    fn immediate_dominators(&self, order: &[BlockId]) -> Vec<u32> {
        // The last join that climbed past each block. It need not climb from there again, so a wide join is linear.
        let (mut parents, mut passed) = (vec![0; order.len()], vec![0; order.len()]);
        for (rank, block) in (0..).zip(order) {
            let earlier = self.predecessors[block.index()].iter().map(|from| self.ranks[from.index()]);
            let common = earlier.filter(|&from| from < rank).reduce(|mut a, mut b| {
                while a != b && passed[b as usize] != rank {
                    let later = if a > b { &mut a } else { &mut b };
                    passed[*later as usize] = rank;
                    *later = parents[*later as usize];
                }
                a
            });
            parents[rank as usize] = common.unwrap_or(0);
        }
        parents
    }

    /// Whether every path to `block` passes `dominator`. That holds for a block to which there is none.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let subtree = |block: BlockId| self.subtrees.get(self.ranks[block.index()] as usize);
        match (subtree(dominator), subtree(block)) {
            (Some(&(start, size)), Some((position, _))) => (start..start + size).contains(position),
            (_, reached) => reached.is_none(),
        }
    }

    /// Whether every path to the instruction `second` passes `first`.
    pub fn precedes(&self, function: &Function, first: InstructionId, second: InstructionId) -> bool {
        let (from, to) = (function.block_of(first), function.block_of(second));
        if from == to { first < second } else { self.dominates(from, to) }
    }

    /// For each block, whether a path leads from it out of the function without passing `avoided`.
    pub fn can_leave(&self, function: &Function, avoided: Option<BlockId>) -> Vec<bool> {
        let mut leaves = vec![false; self.ranks.len()];
        let is_exit = |&block: &BlockId| function.terminator(block).opcode.successors().next().is_none();
        let mut pending: Vec<_> = function.blocks().filter(is_exit).collect();
        while let Some(block) = pending.pop() {
            if Some(block) != avoided && !std::mem::replace(&mut leaves[block.index()], true) {
                pending.extend(&self.predecessors[block.index()]);
            }
        }
        leaves
    }

    /// Each loop must have one way in, and each outermost loop a way out.
    pub fn check_loops(&self, id: FunctionId, function: &Function, report: &mut Report) {
        let mut leaves = None;
        for block in function.blocks().filter(|block| self.ranks[block.index()] != UNREACHED) {
            let goes_back = |target: &BlockId| self.ranks[target.index()] <= self.ranks[block.index()];
            for header in function.terminator(block).opcode.successors().filter(goes_back) {
                report.place = Place::Instruction(id, InstructionId(function.block_ends[block.index()] - 1));
                report.require(self.dominates(header, block), Rule::Reducible);
                report.require(
                    leaves.get_or_insert_with(|| self.can_leave(function, None))[block.index()],
                    Rule::DeadLoop,
                );
            }
        }
    }
}

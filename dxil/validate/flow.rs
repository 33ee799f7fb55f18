//! The shape of a function's control flow: dominators, loops and ways out.

use super::{Place, Report, Rule};
use crate::graph::{Tree, reverse_post_order};
use crate::ir::{BlockId, Function, FunctionId, InstructionId};

pub(super) struct Flow {
    pub predecessors: Vec<Vec<BlockId>>,
    /// The position of each block in a reverse post-order. Unreachable blocks come last.
    ranks: Vec<usize>,
    dominators: Tree,
}

impl Flow {
    pub fn of(function: &Function) -> Self {
        let count = function.block_ends.len();
        let predecessors = function.predecessors();
        let order = reverse_post_order(count, 0, |block| function.successors(BlockId::new(block)).map(BlockId::index));
        let mut ranks = vec![count; count];
        order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
        // Edges that go backwards change nothing where the flow is reducible, and without them one round is enough.
        let dominators = Tree::new(count, &order, |block| {
            let ranks = &ranks;
            predecessors[block].iter().map(|from| from.index()).filter(move |&from| ranks[from] < ranks[block])
        });
        Flow { predecessors, ranks, dominators }
    }

    /// Whether every path to `block` passes `dominator`. That holds for a block to which there is none.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        !self.dominators.contains(block.index()) || self.dominators.dominates(dominator.index(), block.index())
    }

    /// Whether every path to the instruction `second` passes `first`.
    pub fn precedes(&self, function: &Function, first: InstructionId, second: InstructionId) -> bool {
        let from = function.block_of(first);
        let to = function.block_of(second);
        if from == to { first < second } else { self.dominates(from, to) }
    }

    /// For each block, whether a path leads from it out of the function without passing `avoided`.
    pub fn can_leave(&self, function: &Function, avoided: Option<BlockId>) -> Vec<bool> {
        let mut leaves = vec![false; self.ranks.len()];
        let is_exit = |&block: &BlockId| function.successors(block).next().is_none();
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
        for block in function.blocks().filter(|block| self.dominators.contains(block.index())) {
            let goes_back = |target: &BlockId| self.ranks[target.index()] <= self.ranks[block.index()];
            for header in function.successors(block).filter(goes_back) {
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

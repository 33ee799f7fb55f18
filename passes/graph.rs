//! The flow of control of a function over numbered blocks: dominators, post-dominators and loops.
//!
//! LLVM's analyses give the same, but take several times as long to build and to ask.

pub use dxil::graph::Tree;
use dxil::graph::reverse_post_order;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ffi::{Block, Function};

type Edges = SmallVec<[usize; 2]>;

const NONE: usize = usize::MAX;

/// The reachable blocks in reverse post-order, so that only back edges lead to a number that is not higher.
pub struct Graph {
    pub blocks: Vec<Block>,
    pub successors: Vec<Edges>,
    pub predecessors: Vec<Edges>,
    numbers: FxHashMap<Block, usize>,
}

impl Graph {
    pub fn of(function: Function) -> Self {
        let blocks = function.reverse_post_order();
        let numbers: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let successors: Vec<Edges> =
            blocks.iter().map(|block| block.successors().map(|next| numbers[&next]).collect()).collect();
        let mut predecessors = vec![Edges::new(); blocks.len()];
        for (from, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&to| predecessors[to].push(from));
        }
        Self { blocks, successors, predecessors, numbers }
    }

    /// `None` for an unreachable block.
    pub fn number(&self, block: Block) -> Option<usize> {
        self.numbers.get(&block).copied()
    }

    pub fn is_header(&self, block: usize) -> bool {
        self.predecessors[block].last().is_some_and(|&latest| latest >= block)
    }

    pub fn dominators(&self) -> Tree {
        let count = self.blocks.len();
        Tree::new(count, &Vec::from_iter(0..count), |block| self.predecessors[block].iter().copied())
    }

    /// The root stands for the end of the function, and is no block. Endless loops are not in the tree.
    pub fn post_dominators(&self) -> Tree {
        self.post_dominators_by(|_, _| false)
    }

    /// The same, where a back edge ends a path too: what is certain to run before any loop goes round again.
    pub fn forward_post_dominators(&self) -> Tree {
        self.post_dominators_by(|from, to| to <= from)
    }

    fn post_dominators_by(&self, is_end: impl Fn(usize, usize) -> bool) -> Tree {
        let end = self.blocks.len();
        let ways = |(from, next): (usize, &Edges)| {
            let ways = next.iter().map(|&to| if is_end(from, to) { end } else { to });
            ways.chain(next.is_empty().then_some(end)).collect()
        };
        let later: Vec<Edges> = self.successors.iter().enumerate().map(ways).chain([Edges::new()]).collect();
        let exits: Edges = (0..end).filter(|&block| later[block].contains(&end)).collect();

        let is_end = &is_end;
        let earlier = |to: usize| {
            let sources = self.predecessors.get(to).unwrap_or(&exits).iter().copied();
            sources.filter(move |&from| to == end || !is_end(from, to))
        };
        Tree::new(end + 1, &reverse_post_order(end + 1, end, earlier), |block| later[block].iter().copied())
    }

    /// The blocks of a loop, with those of its inner loops.
    pub fn loop_blocks(&self, header: usize) -> Vec<usize> {
        let (mut blocks, mut seen) = (vec![header], FxHashSet::from_iter([header]));
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            blocks.extend(self.predecessors[block].iter().filter(|&&earlier| earlier > header && seen.insert(earlier)));
            next += 1;
        }
        blocks
    }

    pub fn loops(&self) -> Loops {
        let (mut innermost, mut outer) = (vec![NONE; self.blocks.len()], vec![NONE; self.blocks.len()]);
        for header in (0..self.blocks.len()).filter(|&block| self.is_header(block)) {
            outer[header] = innermost[header];
            self.loop_blocks(header).into_iter().for_each(|block| innermost[block] = header);
        }
        Loops { innermost, outer }
    }
}

/// The nest of loops, each known by its header.
pub struct Loops {
    innermost: Vec<usize>,
    outer: Vec<usize>,
}

impl Loops {
    /// Innermost first.
    pub fn around(&self, block: usize) -> impl Iterator<Item = usize> {
        let known = |header: usize| (header != NONE).then_some(header);
        std::iter::successors(known(self.innermost[block]), move |&inner| known(self.outer[inner]))
    }

    /// Whether every loop around `from` is around `to` as well.
    pub fn stays_inside(&self, from: usize, to: usize) -> bool {
        self.around(from).next().is_none_or(|inner| self.around(to).any(|header| header == inner))
    }
}

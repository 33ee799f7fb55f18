//! The flow of control of a function over numbered blocks: dominators, post-dominators and loops.
//!
//! LLVM's analyses give the same, but take several times as long to build and to ask.

use std::cmp::Reverse;

pub use dxil::graph::Tree;
use dxil::graph::reverse_post_order;
use rustc_hash::FxHashSet;

use super::lists::Lists;
use crate::ffi::{Block, Function};

const NONE: usize = usize::MAX;

/// The reachable blocks in reverse post-order, so that only back edges lead to a number that is not higher, and only
/// phis use a value before its definition. Among such orders it favours the layout, which follows the source.
#[derive(PartialEq)]
pub struct Graph<'a> {
    pub blocks: Vec<Block<'a>>,
    pub successors: Lists,
    /// In ascending order.
    pub predecessors: Lists,
    pub has_unreachable_blocks: bool,
    /// By the block's id.
    numbers: Vec<usize>,
}

impl<'a> Graph<'a> {
    /// Reads each block once, in the order of the layout, which is much faster than following the edges in LLVM.
    pub fn of(function: Function<'a>) -> Self {
        let mut layout = Vec::new();
        let mut ids = Vec::new();
        let mut ways = Lists::default();
        for block in function.blocks() {
            layout.push(block);
            ids.push(block.id());
            ways.push(block.successors().map(Block::id));
        }
        let mut numbers = vec![NONE; ids.iter().max().map_or(0, |last| last + 1)];
        ids.iter().enumerate().for_each(|(place, &id)| numbers[id] = place);
        let mut last_first = ways.map(|id| numbers[id]);
        last_first.sort_each_by_key(Reverse);
        let order = reverse_post_order(layout.len(), 0, |place| last_first[place].iter().copied());

        numbers.fill(NONE);
        order.iter().enumerate().for_each(|(number, &place)| numbers[ids[place]] = number);
        let successors: Lists = order.iter().map(|&place| ways[place].iter().map(|&id| numbers[id])).collect();
        Self {
            blocks: order.iter().map(|&place| layout[place]).collect(),
            predecessors: successors.inverse(order.len()),
            successors,
            has_unreachable_blocks: order.len() < layout.len(),
            numbers,
        }
    }

    /// `None` for an unreachable block.
    pub fn number(&self, block: Block) -> Option<usize> {
        self.numbers.get(block.id()).copied().filter(|&number| number != NONE)
    }

    pub fn is_header(&self, block: usize) -> bool {
        self.predecessors[block].last().is_some_and(|&latest| latest >= block)
    }

    pub fn headers(&self) -> impl Iterator<Item = usize> {
        (0..self.blocks.len()).filter(|&block| self.is_header(block))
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
        let is_end = &is_end;
        let ways = |from: usize| {
            let ways = self.successors[from].iter().map(move |&to| if is_end(from, to) { end } else { to });
            ways.chain(self.successors[from].is_empty().then_some(end))
        };
        let later: Lists = (0..end).map(ways).collect();
        let earlier = later.inverse(end + 1);
        let order = reverse_post_order(end + 1, end, |block| earlier[block].iter().copied());
        Tree::new(end + 1, &order, |block| later[block].iter().copied())
    }

    /// The blocks of a loop, with those of its inner loops.
    pub fn loop_blocks(&self, header: usize) -> Vec<usize> {
        let mut blocks = vec![header];
        let mut seen = FxHashSet::from_iter([header]);
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            blocks.extend(self.predecessors[block].iter().filter(|&&earlier| earlier > header && seen.insert(earlier)));
            next += 1;
        }
        blocks
    }

    pub fn loops(&self) -> Loops {
        let mut innermost = vec![NONE; self.blocks.len()];
        let mut outer = vec![NONE; self.blocks.len()];
        for header in self.headers() {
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

//! A function's control-flow graph, with what each block does to local variables, and data flow over it.

use smallvec::SmallVec;

use crate::Span;
use crate::hir::{ExprId, ExprKind, LocalId, Program};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

// What an analysis knows of each block is a flag or a mask.
crate::id::indexes!(BlockId => Block, bool, Mask);

pub const ENTRY: BlockId = BlockId(0);
pub const EXIT: BlockId = BlockId(1);

/// A set of up to 64 things that an analysis follows at once.
pub type Mask = u64;

/// The positions of the bits that are set.
pub fn members(mask: Mask) -> impl Iterator<Item = usize> {
    (0..Mask::BITS as usize).filter(move |bit| mask >> bit & 1 == 1)
}

pub struct Graph {
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Block {
    pub steps: Vec<Step>,
    /// Without those that a constant condition rules out.
    pub successors: SmallVec<[Edge; 2]>,
    pub predecessors: SmallVec<[BlockId; 2]>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: BlockId,
    pub cause: Cause,
}

/// Why control takes an edge.
#[derive(Clone, Copy)]
pub enum Cause {
    /// There is no choice, or the edge skips a `switch`, which may be impossible.
    Unknown,
    Condition(Span, bool),
    Case(Span),
}

#[derive(Clone, Copy)]
pub enum Step {
    Access(Access),
    /// A part of a variable is about to be assigned a value, which is evaluated next.
    Target(LocalId, ExprId),
    /// A variable gets its initializer's value.
    Initialize(LocalId),
    /// A call of a function or intrinsic, after the accesses to its arguments.
    Call(ExprId),
    Return(Span),
}

#[derive(Clone, Copy)]
pub struct Access {
    pub local: LocalId,
    /// The variable, or the part of it that is accessed.
    pub place: ExprId,
    pub usage: Usage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Read,
    Assign,
    /// `+=`, `++` and the like.
    Update,
    /// The argument of a call that can write it, or the object of a method.
    Argument {
        is_read: bool,
        is_first: bool,
    },
}

/// The place before a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Point {
    pub block: BlockId,
    pub step: usize,
}

impl Point {
    pub const START: Self = Self { block: ENTRY, step: 0 };
    pub const END: Self = Self { block: EXIT, step: 0 };

    pub fn next(self) -> Self {
        Self { step: self.step + 1, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    Forward,
    Backward,
}

impl Graph {
    /// By block: whether a path leads there from `start` through blocks that are `is_open`.
    pub fn reached(&self, start: BlockId, is_open: impl Fn(BlockId) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.blocks.len()];
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                pending.extend(self.blocks[block].successors.iter().map(|edge| edge.to).filter(|&to| is_open(to)));
            }
        }
        reached
    }

    /// The steps of the blocks that control can reach.
    pub fn steps(&self) -> impl Iterator<Item = (Point, Step)> {
        let reached = self.reached(ENTRY, |_| true);
        let blocks = (0..).map(BlockId).zip(&self.blocks).filter(move |&(id, _)| reached[id]);
        blocks.flat_map(|(block, contents)| {
            contents.steps.iter().enumerate().map(move |(step, &found)| (Point { block, step }, found))
        })
    }

    /// Carries `mask` along every path from `start`, through `transfer` at each step. Gives what leaves each block.
    ///
    /// `transfer` may only clear bits, each without regard to the others. A bit enters a block once, so the time is
    /// linear.
    pub fn flow(
        &self,
        start: Point,
        heading: Heading,
        mask: Mask,
        mut transfer: impl FnMut(Point, Step, Mask) -> Mask,
    ) -> Vec<Mask> {
        let mut entered: Vec<Mask> = vec![0; self.blocks.len()];
        let mut left: Vec<Mask> = vec![0; self.blocks.len()];
        let mut pending = vec![(start, mask)];
        while let Some((point, mask)) = pending.pop() {
            let block = &self.blocks[point.block];
            let apply = |mask, step: usize| transfer(Point { step, ..point }, block.steps[step], mask);
            let mask = match heading {
                Heading::Forward => (point.step..block.steps.len()).fold(mask, apply),
                Heading::Backward => (0..point.step).rev().fold(mask, apply),
            };
            left[point.block] |= mask;
            let mut enter = |block: BlockId, step: usize| {
                let new = mask & !entered[block];
                entered[block] |= new;
                pending.extend((new != 0).then_some((Point { block, step }, new)));
            };
            match heading {
                Heading::Forward => block.successors.iter().for_each(|edge| enter(edge.to, 0)),
                Heading::Backward => {
                    block.predecessors.iter().for_each(|&earlier| enter(earlier, self.blocks[earlier].steps.len()))
                }
            }
        }
        left
    }
}

/// The local variable that a place lies in.
pub fn root(program: &Program, mut place: ExprId) -> Option<LocalId> {
    loop {
        place = match program[place].kind {
            ExprKind::Local(local) => return Some(local),
            ExprKind::Field(base, _)
            | ExprKind::BitField { base, .. }
            | ExprKind::Index(base, _)
            | ExprKind::Swizzle(base, _)
            | ExprKind::Convert(base) => base,
            _ => return None,
        }
    }
}

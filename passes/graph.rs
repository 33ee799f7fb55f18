//! The flow of control of a function over numbered blocks: dominators, post-dominators and loops.
//!
//! LLVM's analyses give the same, but take several times as long to build and to ask.

use rustc_hash::FxHashMap;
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
        Tree::new(&Vec::from_iter(0..self.blocks.len()), &self.predecessors)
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

        let (mut order, mut seen, mut stack) = (Vec::new(), vec![false; end], vec![(end, exits.iter())]);
        while let Some((block, pending)) = stack.last_mut() {
            match pending.next() {
                Some(&earlier) if *block != end && is_end(earlier, *block) => {}
                Some(&earlier) if std::mem::replace(&mut seen[earlier], true) => {}
                Some(&earlier) => stack.push((earlier, self.predecessors[earlier].iter())),
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        Tree::new(&order, &later)
    }

    /// The blocks of a loop, with those of its inner loops.
    pub fn loop_blocks(&self, header: usize) -> Vec<usize> {
        let (mut blocks, mut seen) = (vec![header], rustc_hash::FxHashSet::from_iter([header]));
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

/// A tree of dominators.
pub struct Tree {
    parents: Vec<usize>,
    /// Each node's place in a walk of the tree that takes children in the order of the flow.
    places: Vec<usize>,
    sizes: Vec<usize>,
}

impl Tree {
    /// `order` is a reverse post-order from the root, and `sources` has the edges into each node.
    fn new(order: &[usize], sources: &[Edges]) -> Self {
        let (mut ranks, mut parents) = (vec![NONE; sources.len()], vec![NONE; sources.len()]);
        order.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
        parents[order[0]] = order[0];
        // A node that one search has passed is not climbed from again, which keeps a join of very many linear.
        let (mut passed, mut search, mut changed) = (vec![0usize; sources.len()], 0, true);
        while std::mem::take(&mut changed) {
            for &node in &order[1..] {
                search += 1;
                let mut known = sources[node].iter().copied().filter(|&source| parents[source] != NONE);
                let mut common = known.next().expect("an earlier node leads to each");
                passed[common] = search;
                for mut other in known {
                    while passed[other] != search {
                        if ranks[other] > ranks[common] {
                            passed[other] = search;
                            other = parents[other];
                        } else {
                            common = parents[common];
                            passed[common] = search;
                        }
                    }
                }
                changed |= std::mem::replace(&mut parents[node], common) != common;
            }
        }

        let (mut sizes, mut places) = (vec![1; sources.len()], vec![NONE; sources.len()]);
        order[1..].iter().rev().for_each(|&node| sizes[parents[node]] += sizes[node]);
        let mut taken = vec![1; sources.len()];
        places[order[0]] = 0;
        for &node in &order[1..] {
            places[node] = places[parents[node]] + taken[parents[node]];
            taken[parents[node]] += sizes[node];
        }
        parents[order[0]] = NONE;
        Self { parents, places, sizes }
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        Some(self.parents[node]).filter(|&parent| parent != NONE)
    }

    /// A node and its dominators, nearest first.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// A node dominates itself.
    pub fn dominates(&self, dominator: usize, node: usize) -> bool {
        let (first, place) = (self.places[dominator], self.places[node]);
        place != NONE && place >= first && place - first < self.sizes[dominator]
    }

    /// Of a tree that holds every node. Each comes after all that have a forward edge to it, and its subtree follows it.
    pub fn preorder(&self) -> Vec<usize> {
        let mut order = vec![0; self.places.len()];
        self.places.iter().enumerate().for_each(|(node, &place)| order[place] = node);
        order
    }
}

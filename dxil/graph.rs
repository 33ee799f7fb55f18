//! The order and the dominators of a graph whose nodes are the numbers below `count`.
//!
//! The compiler's passes use these on LLVM's blocks. They are not part of the crate's API.

const NONE: usize = usize::MAX;

/// The nodes that `root` leads to. Only an edge that closes a cycle goes to a node that is not later.
pub fn reverse_post_order<I>(count: usize, root: usize, targets: impl Fn(usize) -> I) -> Vec<usize>
where
    I: Iterator<Item = usize>,
{
    let mut order = Vec::new();
    let mut seen = vec![false; count];
    let mut stack = vec![(root, targets(root))];
    seen[root] = true;
    while let Some((node, pending)) = stack.last_mut() {
        match pending.find(|&next| !std::mem::replace(&mut seen[next], true)) {
            Some(next) => stack.push((next, targets(next))),
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// A tree of dominators, or of post-dominators if the edges are reversed. Nodes out of the root's reach are not in it.
pub struct Tree {
    parents: Vec<usize>,
    /// Each node's preorder number, with children in the order of the flow. A subtree's numbers follow its root's.
    places: Vec<usize>,
    sizes: Vec<usize>,
}

impl Tree {
    /// `order` is a [`reverse_post_order`], and `sources` gives the nodes that have an edge to a node.
    pub fn new<I>(count: usize, order: &[usize], sources: impl Fn(usize) -> I) -> Self
    where
        I: Iterator<Item = usize>,
    {
        let parents = immediate_dominators(count, order, sources);
        let mut sizes = vec![1; count];
        let mut places = vec![NONE; count];
        let mut taken = vec![1; count];
        order[1..].iter().rev().for_each(|&node| sizes[parents[node]] += sizes[node]);
        places[order[0]] = 0;
        for &node in &order[1..] {
            places[node] = places[parents[node]] + taken[parents[node]];
            taken[parents[node]] += sizes[node];
        }
        Self { parents, places, sizes }
    }

    pub fn contains(&self, node: usize) -> bool {
        self.places[node] != NONE
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        Some(self.parents[node]).filter(|&parent| parent != NONE)
    }

    /// A node and its dominators, nearest first.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// Of a tree of post-dominators: the nodes whose running a fork decides, each once. `ways` are its successors.
    /// `last_deciders` starts as `None` for each node, and serves all forks in turn.
    pub fn decided_by<'t>(
        &'t self,
        fork: usize,
        ways: impl IntoIterator<Item = usize> + 't,
        last_deciders: &'t mut [Option<usize>],
    ) -> impl Iterator<Item = usize> + 't {
        let join = self.parent(fork);
        let mut ways = ways.into_iter();
        let mut next = None;
        std::iter::from_fn(move || {
            loop {
                let node = next.take().or_else(|| ways.next())?;
                // Cases that fall into one another share the rest of their way.
                if Some(node) != join && last_deciders[node].replace(fork) != Some(fork) {
                    next = self.parent(node);
                    return Some(node);
                }
            }
        })
    }

    /// A node of the tree dominates itself.
    pub fn dominates(&self, dominator: usize, node: usize) -> bool {
        let first = self.places[dominator];
        let place = self.places[node];
        place != NONE && place >= first && place - first < self.sizes[dominator]
    }

    /// The places in [`Self::preorder`] of a node of the tree and of those that it dominates.
    pub fn subtree(&self, node: usize) -> std::ops::Range<usize> {
        self.places[node]..self.places[node] + self.sizes[node]
    }

    /// Of a tree that holds every node. Each comes after all that have a forward edge to it, and its subtree follows
    /// it.
    pub fn preorder(&self) -> Vec<usize> {
        let mut order = vec![0; self.places.len()];
        self.places.iter().enumerate().for_each(|(node, &place)| order[place] = node);
        order
    }
}

/// The iteration of Cooper, Harvey and Kennedy. One round is enough where there is no cycle.
fn immediate_dominators<I>(count: usize, order: &[usize], sources: impl Fn(usize) -> I) -> Vec<usize>
where
    I: Iterator<Item = usize>,
{
    let mut ranks = vec![NONE; count];
    let mut parents = vec![NONE; count];
    order.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
    parents[order[0]] = order[0];
    // A node that one search has passed is not climbed from again, which keeps a join of very many linear.
    let mut passed = vec![0usize; count];
    let mut search = 0;
    let mut changed = true;
    let mut has_cycle = true;
    while std::mem::take(&mut changed) && std::mem::take(&mut has_cycle) {
        for &node in &order[1..] {
            search += 1;
            let mut known = sources(node).filter(|&source| {
                has_cycle |= ranks[source] != NONE && ranks[source] >= ranks[node];
                parents[source] != NONE
            });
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
    parents[order[0]] = NONE;
    parents
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_dominates_those_that_cannot_be_reached_without_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = random.usize(1..12);
            let edges = Vec::from_iter((0..2 * count).map(|_| (random.usize(..count), random.usize(..count))));
            let edges = &edges;
            let reach = |avoided| {
                let targets = |node| edges.iter().filter(move |edge| edge.0 == node && node != avoided);
                reverse_post_order(count, 0, |node| targets(node).map(|edge| edge.1))
            };
            let order = reach(NONE);
            let sources = |node| edges.iter().filter(move |edge| edge.1 == node).map(|edge| edge.0);
            let tree = Tree::new(count, &order, sources);
            for dominator in 0..count {
                let others = reach(dominator);
                for node in 0..count {
                    let expected = order.contains(&node) && (node == dominator || !others.contains(&node));
                    assert_eq!(tree.dominates(dominator, node), expected, "{dominator} and {node} in {edges:?}");
                }
            }
        }
    }
}

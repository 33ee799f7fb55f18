//! Finds the loops of a function that need markers: those with a hint, and those that lanes are still inside while they
//! run code from which no edge leads back, such as the code before a `break`.

use dxil::graph::Tree;
use rustc_hash::FxHashMap;

use crate::ffi::{Attribute, Call, LoopHint, Value};
use crate::ir::graph::{Graph, Loops};

/// Blocks are known by their numbers in the graph.
#[derive(Default)]
pub(super) struct LoopMarkers<'f> {
    pub headers: FxHashMap<usize, Option<LoopHint>>,
    /// The calls that belong to a loop although their block does not, each with that loop's header.
    pub leaves: FxHashMap<Value<'f>, usize>,
}

struct Flow<'g, 'f> {
    graph: &'g Graph<'f>,
    dominators: Tree,
    loops: Loops,
}

impl<'f> LoopMarkers<'f> {
    /// The error is a branch that enters a loop elsewhere than at its header.
    pub fn of(graph: &Graph<'f>) -> Result<Self, Value<'f>> {
        let headers: Vec<usize> = (0..graph.blocks.len()).filter(|&block| graph.is_header(block)).collect();
        let mut markers = Self::default();
        if headers.is_empty() {
            return Ok(markers);
        }
        let terminator = |block: usize| graph.blocks[block].terminator().expect("the module is verified");
        let dominators = graph.dominators();
        for &header in &headers {
            if let Some(latch) = latches(graph, header).find(|&latch| !dominators.dominates(header, latch)) {
                return Err(terminator(latch));
            }
            // In HLSL a count ends the loop, which LLVM's hint does not.
            let hint = latches(graph, header).find_map(|latch| terminator(latch).loop_hint());
            let hint = hint.filter(|hint| !matches!(hint, LoopHint::UnrollCount(_)));
            markers.headers.extend(hint.map(|hint| (header, Some(hint))));
        }
        let flow = Flow { graph, dominators, loops: graph.loops() };
        for (block, code) in graph.blocks.iter().enumerate() {
            for call in code.instructions().filter_map(Value::as_call).filter(|&call| is_convergent(call)) {
                if let Some(header) = flow.loop_left_later(call, block) {
                    markers.headers.entry(header).or_default();
                    markers.leaves.insert(*call, header);
                }
            }
        }
        Ok(markers)
    }
}

fn latches<'g>(graph: &'g Graph, header: usize) -> impl Iterator<Item = usize> + 'g {
    graph.predecessors[header].iter().copied().filter(move |&block| block >= header)
}

fn is_convergent(call: Call) -> bool {
    !call.ty().is_token() && call.callee().is_some_and(|callee| callee.has_attribute(Attribute::Convergent))
}

impl Flow<'_, '_> {
    fn contains(&self, header: usize, block: usize) -> bool {
        self.loops.around(block).any(|around| around == header)
    }

    /// The loop that a call belongs to although its block is outside. Its convergence token tells, if it has one.
    fn loop_left_later(&self, call: Call, block: usize) -> Option<usize> {
        let header = match call.bundle_operands().find(|operand| operand.ty().is_token()) {
            Some(token) => {
                token.callee().filter(|callee| callee.is_intrinsic("llvm.experimental.convergence.loop"))?;
                self.loops.around(self.graph.number(token.block())?).next()?
            }
            None => self.dominators.ancestors(block).find_map(|start| self.loop_left_early(start))?,
        };
        // `guard-loops` moves one edge of a latch.
        let edges: Vec<usize> = latches(self.graph, header).collect();
        let has_single_edges = edges.windows(2).all(|pair| pair[0] != pair[1]);
        (has_single_edges && !self.contains(header, block)).then_some(header)
    }

    /// The loop from which `start` is the way out by a `break` or `return`: one beside that of the loop's own test.
    fn loop_left_early(&self, start: usize) -> Option<usize> {
        let &[from] = &self.graph.predecessors[start] else { return None };
        let header = self.loops.around(from).next().filter(|&header| !self.contains(header, start))?;
        let exits = |&block: &usize| self.graph.successors[block].iter().any(|&to| !self.contains(header, to));
        // The test is at the end of a loop that has been rotated, and otherwise at its start.
        let test = latches(self.graph, header).chain([header]).find(exits)?;
        (test != from).then_some(header)
    }
}

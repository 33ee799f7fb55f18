//! Forks and joins of control flow, and the SSA form that goes with them.
//!
//! The current value of every variable is in [`Slots`](super::slots::Slots). A way out of a construct is an [`Edge`]: a block that
//! has no terminator yet, with the slots as they were there. Joining edges makes the phis.

use hlsl::hir::{BinaryOp, BranchHint};
use hlsl::types::{Scalar, TypeId};

use super::builder::set_hint;
use super::error::Result;
use super::function_builder::FunctionBuilder;
use super::place::{Place, Rvalue};
use super::slots::Edge;
use super::value::component_count;
use super::variable::Home;
use super::variable::build::Blueprint;
use crate::ffi::Value;

/// Larger values are joined in memory, not by a phi for each scalar.
const MOST_PHIS_FOR_A_VALUE: u64 = 256;

const SLOTS_IN_A_RUN: usize = 64;

/// It does not stop at a difference, so that it can be vectorized.
fn are_same(left: &[Value], right: &[Value]) -> bool {
    left.iter().zip(right).fold(true, |same, (left, right)| same & (left == right))
}

impl<'a> FunctionBuilder<'a> {
    /// Ends the current path here, to be joined or resumed later.
    pub fn leave(&mut self) -> Option<Edge<'a>> {
        std::mem::take(&mut self.is_reachable).then(|| Edge { block: self.b.llvm.block(), slots: self.slots.clone() })
    }

    pub fn resume(&mut self, edge: Edge<'a>) {
        self.b.llvm.position_at_end(edge.block);
        self.slots = edge.slots;
        self.is_reachable = true;
    }

    /// An edge in a new block, which nothing branches to yet.
    pub fn new_edge(&self) -> Edge<'a> {
        Edge { block: self.b.llvm.function().append_block(), slots: self.slots.clone() }
    }

    /// Goes on in a block that never runs, after something that does not return.
    pub fn start_dead_block(&mut self) {
        let edge = self.new_edge();
        self.resume(edge);
    }

    /// Goes on where `condition` holds, and returns the edge where it does not.
    pub fn fork(&mut self, condition: Value<'a>, hint: BranchHint) -> Option<Edge<'a>> {
        match condition.as_int() {
            Some(0) => self.leave(),
            Some(_) => None,
            None => {
                let taken = self.new_edge();
                let other = self.new_edge();
                set_hint(self.b.llvm.cond_br(condition, taken.block, other.block), hint);
                self.resume(taken);
                Some(other)
            }
        }
    }

    /// Goes on where the edges meet, with the first `live` slots.
    pub fn join(&mut self, edges: impl IntoIterator<Item = Edge<'a>>, live: usize) {
        let mut edges: Vec<Edge> = edges.into_iter().collect();
        if edges.len() > 1 {
            let block = self.b.llvm.function().append_block();
            for edge in &edges {
                self.b.llvm.position_at_end(edge.block);
                self.b.llvm.br(block);
            }
            let mut slots = edges[0].slots.clone();
            let others: Vec<&[Value]> = edges
                .iter()
                .filter(|edge| !edge.slots.is_shared_with(&slots))
                .map(|edge| &edge.slots[..live])
                .collect();
            let first: &[Value] = &edges[0].slots;
            // Most variables are the same on all ways, and a run of them is compared much faster than each alone.
            for start in (0..live).step_by(SLOTS_IN_A_RUN).take_while(|_| !others.is_empty()) {
                let run = start..live.min(start + SLOTS_IN_A_RUN);
                if others.iter().all(|other| are_same(&other[run.clone()], &first[run.clone()])) {
                    continue;
                }
                for i in run.filter(|&i| others.iter().any(|other| other[i] != first[i])) {
                    slots[i] = *self.b.phi(block, edges.iter().map(|edge| (edge.slots[i], edge.block)));
                }
            }
            edges = vec![Edge { block, slots }];
        }
        match edges.pop() {
            Some(edge) => self.resume(edge),
            None => self.is_reachable = false,
        }
        self.slots.release(live);
    }

    /// Emits code that runs only where `condition` holds.
    pub fn when(&mut self, condition: Value<'a>, emit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let live = self.slots.len();
        let skipped = self.fork(condition, BranchHint::None);
        if self.is_reachable {
            emit(self)?;
        }
        let taken = self.leave();
        self.join(taken.into_iter().chain(skipped), live);
        Ok(())
    }

    /// Joins edges that each bring a value.
    pub fn join_values(
        &mut self,
        mut arrivals: Vec<(Edge<'a>, Rvalue<'a>)>,
        ty: TypeId,
        live: usize,
    ) -> Result<Rvalue<'a>> {
        if arrivals.len() <= 1 {
            let (edge, value) = arrivals.pop().unzip();
            self.join(edge, live);
            return Ok(value.unwrap_or_else(|| {
                self.start_dead_block();
                self.uninitialized(ty)
            }));
        }
        let is_large = component_count(self.types, ty) > MOST_PHIS_FOR_A_VALUE || self.has_array_in_memory(ty);
        let in_memory = is_large && !self.types.holds_objects(ty);
        let memory = in_memory
            .then(|| self.build_variable(&Blueprint { ty, home: Home::Stack, global: None, init: None }))
            .transpose()?;
        let mut edges = vec![];
        let mut width = 0;
        for (edge, value) in arrivals {
            self.resume(edge);
            if let Some(memory) = &memory {
                self.write(memory, value)?;
            } else {
                // The parts ride on top of the slots, so that the join gives them phis too.
                let parts = self.all_parts(&Place::of(value, ty))?;
                width = parts.len();
                if width > 0 {
                    self.slots.release(live);
                    self.slots.extend(parts);
                }
            }
            edges.extend(self.leave());
        }
        self.join(edges, live + width);
        if let Some(memory) = memory {
            return self.read(&memory.frozen());
        }
        let parts = self.slots[live..].to_vec();
        self.slots.release(live);
        Ok(self.assemble(ty, &mut parts.into_iter()))
    }

    /// Emits a loop that runs `body` for 0 to `count - 1`. The body must leave the slots alone.
    pub fn repeat(&mut self, count: u32, body: impl FnOnce(&mut Self, Value<'a>) -> Result<()>) -> Result<()> {
        let b = self.b;
        let before = b.llvm.block();
        let header = b.llvm.function().append_block();
        b.llvm.br(header);
        let counter = b.phi(header, [(b.i32(0), before)]);
        b.llvm.position_at_end(header);
        body(self, *counter)?;
        let next = b.add(Scalar::U32, *counter, b.i32(1));
        counter.add_incoming(next, b.llvm.block());
        let after = b.llvm.function().append_block();
        b.llvm.cond_br(b.binary(BinaryOp::Less, Scalar::U32, next, b.i32(count)), header, after);
        b.llvm.position_at_end(after);
        Ok(())
    }
}

//! Forks and joins of control flow, and the SSA form that goes with them.
//!
//! The current value of every variable is in [`Slots`]. A way out of a construct is an [`Edge`]: a block that
//! has no terminator yet, with the slots as they were there. Joining edges makes the phis.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use hlsl::hir::{BinaryOp, BranchHint};
use hlsl::types::{Scalar, TypeId};

use super::builder::set_hint;
use super::place::Place;
use super::value::{Rvalue, component_count};
use super::variable::{Blueprint, Home};
use super::{Codegen, Result};
use crate::ffi::{Block, Value};

/// Larger values are joined in memory, not by a phi for each scalar.
const MOST_PHIS_FOR_A_VALUE: u64 = 256;

/// The values of the variables in scope, innermost last. Copies share them until one is written.
#[derive(Clone, Default)]
pub struct Slots<'a>(Rc<Values<'a>>);

#[derive(Default)]
struct Values<'a> {
    list: Vec<Value<'a>>,
    /// The length with which this copy was made, and the sum of those of all copies that exist.
    copied: usize,
    all_copied: Rc<Cell<usize>>,
}

impl Clone for Values<'_> {
    fn clone(&self) -> Self {
        self.all_copied.set(self.all_copied.get() + self.list.len());
        Self { list: self.list.clone(), copied: self.list.len(), all_copied: self.all_copied.clone() }
    }
}

impl Drop for Values<'_> {
    fn drop(&mut self) {
        self.all_copied.set(self.all_copied.get() - self.copied);
    }
}

impl<'a> Deref for Slots<'a> {
    type Target = Vec<Value<'a>>;

    fn deref(&self) -> &Vec<Value<'a>> {
        &self.0.list
    }
}

impl<'a> DerefMut for Slots<'a> {
    fn deref_mut(&mut self) -> &mut Vec<Value<'a>> {
        &mut Rc::make_mut(&mut self.0).list
    }
}

impl Slots<'_> {
    /// About how many values these slots and those of all waiting edges hold together.
    pub fn kept_values(&self) -> usize {
        self.0.all_copied.get() + self.len()
    }

    /// Ends the variables that were declared since there were `live` slots.
    pub fn release(&mut self, live: usize) {
        if self.len() > live {
            self.truncate(live);
        }
    }
}

pub struct Edge<'a> {
    pub block: Block<'a>,
    pub slots: Slots<'a>,
}

impl<'a> Codegen<'a> {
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
                let (taken, other) = (self.new_edge(), self.new_edge());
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
                .filter(|edge| !Rc::ptr_eq(&edge.slots.0, &slots.0))
                .map(|edge| &edge.slots[..live])
                .collect();
            for i in (0..live).take_while(|_| !others.is_empty()) {
                let first = slots[i];
                if others.iter().any(|other| other[i] != first) {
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
        let (live, skipped) = (self.slots.len(), self.fork(condition, BranchHint::None));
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
        let in_memory = component_count(self.types, ty) > MOST_PHIS_FOR_A_VALUE && !self.types.holds_objects(ty);
        let memory = in_memory
            .then(|| self.build_variable(&Blueprint { ty, home: Home::Stack, global: None, init: None }))
            .transpose()?;
        let (mut edges, mut width) = (vec![], 0);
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
        let (before, header) = (b.llvm.block(), b.llvm.function().append_block());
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

//! `guard-loops`: keeps the code before a `break` or `return` inside its loop, where wave operations need it there.
//!
//! To LLVM and to drivers, a block that cannot reach the back edge is after the loop, where the lanes of all iterations
//! meet. An edge back into the loop, on a condition that nobody can see through, keeps it inside.
//!
//! Needs the `Loop` and `Leave` markers where lowering put them. Leaves no `Leave`, and a `Loop` only in a
//! loop that must be unrolled. `[loop]` becomes metadata on the back edge.

use dxil::op::Traits;
use rustc_hash::FxHashSet;

use crate::ffi::{Block, Builder, Change, Function, LoopHint, Value};
use crate::ir::dependence::dependents;
use crate::ir::vocabulary::{Callee, Marker};
use crate::passes::{Result, Scope};

pub fn run(function: Function, scope: Scope) -> Result<Change> {
    let markers = function.markers(Marker::Loop);
    if markers.is_empty() {
        return Ok(Change::None);
    }
    let waves =
        function.calls_of(|callee| matches!(callee, Callee::Operation(op) if op.traits().contains(Traits::WAVE)));
    let sensitive: FxHashSet<Block> = dependents(&waves, |_| true).into_iter().map(Value::block).collect();

    let graph = scope.graph();
    let mut loops = Vec::new();
    for marker in markers {
        let header = marker.block();
        let latch = header.predecessors().find(|&block| graph.number(block) >= graph.number(header));
        let mut leaves: Vec<Value> = marker.users().collect();
        let guarded_loop = if sensitive.is_empty() { None } else { scope.analyses.loop_at(header) };
        let body = guarded_loop.map(|it| FxHashSet::from_iter(it.blocks()));
        let must_stay = |leave: &Value| {
            body.as_ref().is_some_and(|body| way_out(leave.block(), body).any(|block| sensitive.contains(&block)))
        };
        let guarded = leaves.extract_if(.., |leave| must_stay(leave)).collect::<Vec<_>>();
        leaves.into_iter().for_each(Value::erase);
        loops.push((marker, latch, guarded));
    }
    let has_false_edges = loops.iter().any(|(_, _, leaves)| !leaves.is_empty());
    // The analyses are not asked again, so the edges can now change.
    for (marker, latch, leaves) in loops {
        let hint = LoopHint::of_marker(marker);
        let latch =
            latch.map(|latch| if leaves.is_empty() { latch } else { add_false_edges(marker.block(), latch, &leaves) });
        if let Some(back_edge) = latch.and_then(Block::terminator) {
            back_edge.set_loop_hint(hint.filter(|&hint| hint == LoopHint::DontUnroll));
        }
        if latch.is_none() || matches!(hint, None | Some(LoopHint::DontUnroll)) {
            marker.erase();
        }
    }
    Ok(if has_false_edges { Change::Flow } else { Change::Instructions })
}

/// The blocks that lead from a loop's `body` to `last`, with that one.
fn way_out<'a>(last: Block<'a>, body: &FxHashSet<Block<'a>>) -> impl Iterator<Item = Block<'a>> {
    let mut pending = vec![last];
    let mut seen = FxHashSet::from_iter([last]);
    std::iter::from_fn(move || {
        let block = pending.pop()?;
        pending.extend(block.predecessors().filter(|earlier| !body.contains(earlier) && seen.insert(*earlier)));
        Some(block)
    })
}

/// Gives the loop a new latch that each of `leaves` seems able to reach, and returns it.
fn add_false_edges<'a>(header: Block<'a>, old_latch: Block<'a>, leaves: &[Value<'a>]) -> Block<'a> {
    let back_edge = old_latch.terminator().expect("a latch branches");
    let builder = Builder::before(back_edge);
    let latch = old_latch.insert_after();
    back_edge.redirect(header, latch);
    builder.position_at_end(latch);
    builder.br(header);
    for phi in header.phis() {
        let index = phi.index_of(old_latch);
        let value = phi.operand(index);
        let merged = builder.phi(latch, phi.ty());
        merged.add_incoming(value, old_latch);
        leaves.iter().for_each(|leave| merged.add_incoming(value.ty().zero(), leave.block()));
        phi.set_incoming(index, *merged, latch);
    }
    for leave in leaves {
        let jump = leave.block().terminator().expect("a jump follows the marker");
        builder.take_place_of(jump);
        builder.cond_br(builder.mark(Marker::Break, builder.context().i1(), &[]), jump.successor(0), latch);
        jump.erase();
        leave.erase();
    }
    latch
}

//! `unroll`: unrolls the loops that lowering left, once their counts are known.
//!
//! A loop is unrolled if `[unroll]` says so, if the shader is illegal otherwise, or if it is short and that moves an
//! array to registers. Inner loops go first. Unrolling one may reveal the count of another, so run this to a fixed
//! point.

use dxil::op::{Op, Role, Traits};
use rustc_hash::FxHashSet;

use super::array_loops::loops_worth_unrolling;
use crate::ffi::{Analyses, Block, Builder, Call, Change, Function, IntPredicate, Loop, LoopHint, Opcode, Value};
use crate::ir::dependence::add_conditions;
use crate::ir::graph::Graph;
use crate::ir::storage::accesses;
use crate::ir::vocabulary::{Callee, MOST_TRIPS, Marker, OPTIONAL_UNROLL};
use crate::passes::legalize::is_dead_end;
use crate::passes::{Failure, Result, Scope};

const MOST_INSTRUCTIONS: usize = 1 << 20;
/// LLVM's work on one loop grows with the code around it. Among more loops, none is unrolled only to free an array.
const MOST_LOOPS: usize = 1024;

pub fn run<'a>(function: Function<'a>, scope @ Scope { analyses, .. }: Scope<'a>) -> Result<Change> {
    if function.entry().successors().next().is_none() {
        return Ok(Change::None);
    }
    let phis = sources_of_constants(function, analyses).into_iter().filter(|source| source.is(Opcode::Phi));
    let needed: FxHashSet<Block> = phis.map(Value::block).collect();
    let markers = function.markers(Marker::Loop);
    let asked: FxHashSet<Block> = markers.iter().map(|marker| marker.block()).collect();
    let has_count = |marker: &Call| matches!(LoopHint::of_marker(*marker), Some(LoopHint::UnrollCount(_)));
    let counted: FxHashSet<Block> = markers.into_iter().filter(has_count).map(|marker| marker.block()).collect();
    let tests = function.blocks().filter(|block| asked.contains(block)).filter_map(test_of);
    let bounds: Vec<Value> = tests.flat_map(bound_divisions).collect();
    let is_modest = function.blocks().nth(MOST_LOOPS).is_none() || scope.graph().headers().count() <= MOST_LOOPS;
    let worthwhile = if is_modest { loops_worth_unrolling(function, analyses) } else { FxHashSet::default() };
    let is_due = |header: &Block| [&needed, &asked, &worthwhile].iter().any(|set| set.contains(header));
    let mut loops: Vec<Loop> = function.blocks().filter(is_due).filter_map(|header| analyses.loop_at(header)).collect();
    loops.sort_by_cached_key(|it| std::cmp::Reverse(analyses.loops_around(it.header()).count()));
    let mut outdated = FxHashSet::default();
    for due in loops {
        // A loop around one that was just unrolled waits until that is simplified.
        if outdated.contains(&due) {
            continue;
        }
        let header = due.header();
        // Without an exact count each copy keeps its test, so this needs a stronger reason than a mere `[unroll]`.
        let is_required = needed.contains(&header) || counted.contains(&header);
        let bound_will_do = is_required || asked.contains(&header) && has_plain_bound(header);
        let bound = || due.max_trip_count().filter(|_| bound_will_do);
        if let Some(count) = due.trip_count().or_else(bound).filter(|&count| fits(due, count)) {
            outdated.extend(analyses.loops_around(header));
            header.instructions().filter(|it| it.marker() == Some(Marker::Loop)).for_each(Value::erase);
            due.unroll(count);
        }
    }
    if outdated.is_empty() {
        bounds.into_iter().for_each(|bound| bound.replace_with(bound.operand(0)));
        return Ok(Change::None);
    }
    avoid_dead_ends(function);
    Ok(Change::Flow)
}

/// The comparison of integers that ends a loop's header.
fn test_of(header: Block<'_>) -> Option<Value<'_>> {
    header.terminator().and_then(Value::condition).filter(|test| test.is(Opcode::ICmp))
}

/// Spells out the bound of a quotient or remainder, as in `i < 64 / WaveGetLaneCount()`, which LLVM does not see
/// otherwise. Only a division by zero exceeds it, and DXC ends the loop there too. Gives the minima that it added.
fn bound_divisions(test: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let is_signed = test.int_predicate().is_some_and(IntPredicate::is_signed);
    let greatest = move |value: Value| match value.marker() {
        Some(Marker::Guarded(Opcode::UDiv)) => value.operand(0).as_int(),
        Some(Marker::Guarded(Opcode::SDiv)) if is_signed => value.operand(0).as_signed().map(i64::unsigned_abs),
        _ if value.is(Opcode::URem) => value.operand(1).as_int()?.checked_sub(1),
        _ => None,
    };
    (0..2).filter_map(move |index| {
        let value = test.operand(index);
        let bound = value.ty().const_int(greatest(value).filter(|&bound| bound <= MOST_TRIPS.into())?);
        let name = if is_signed { "llvm.smin" } else { "llvm.umin" };
        let least = Builder::before(test).intrinsic(name, &[value.ty()], &[value, bound]);
        test.set_operand(index, least);
        Some(least)
    })
}

/// The back edge of a loop's last copy is never taken, so LLVM ends it in `unreachable`. The branches that lead only
/// there must go the other way, which folding cannot always show.
fn avoid_dead_ends(function: Function) {
    let graph = Graph::of(function);
    let last = |block: usize| graph.blocks[block].terminator().expect("a block ends");
    let reaching = |mut pending: Vec<usize>| {
        let mut reaches = vec![false; graph.blocks.len()];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reaches[block], true) {
                pending.extend(&graph.predecessors[block]);
            }
        }
        reaches
    };
    let ends = (0..graph.blocks.len()).filter(|&block| graph.successors[block].is_empty());
    let (dead_ends, exits) = ends.partition(|&block| is_dead_end(last(block)));
    let may_fail = reaching(dead_ends);
    let may_exit = reaching(exits);
    for block in (0..graph.blocks.len()).filter(|&block| may_exit[block] && last(block).is(Opcode::Br)) {
        if let Some(doomed) = graph.successors[block].iter().position(|&next| may_fail[next] && !may_exit[next]) {
            last(block).set_condition(function.context().const_bool(doomed == 1));
        }
    }
}

/// Whether a loop counts from a constant to something other than another counter. DXC sees no other kind of bound.
fn has_plain_bound(header: Block) -> bool {
    let starts_known = |phi: Value| phi.block() == header && phi.operands().any(Value::is_constant);
    let is_choice = |phi: Value| phi.operands().all(Value::is_constant);
    test_of(header).is_some_and(|test| {
        test.operands().filter(|it| it.is(Opcode::Phi)).all(|phi| starts_known(phi) || is_choice(phi))
    })
}

fn fits(unrolled: Loop, count: u32) -> bool {
    let size = unrolled.blocks().into_iter().flat_map(Block::instructions).count();
    count <= MOST_TRIPS + 1 && count as usize * size <= MOST_INSTRUCTIONS
}

/// The instructions that texel offsets and the ranges of handles are computed from.
fn sources_of_constants<'a>(function: Function<'a>, analyses: Analyses<'a>) -> FxHashSet<Value<'a>> {
    let has_immediate_offsets = |op: Op| op.has(Role::TexelOffset) && !op.traits().contains(Traits::GATHER);
    let mut pending: Vec<Value> =
        function.markers(Marker::Handle).into_iter().map(|handle| handle.operand(0)).collect();
    for call in function.calls_of(|callee| matches!(callee, Callee::Operation(op) if has_immediate_offsets(op))) {
        let roles = call.operation().into_iter().flat_map(Op::roles);
        pending.extend(
            roles.zip(call.arguments()).filter(|&(&role, _)| role == Role::TexelOffset).map(|(_, offset)| offset),
        );
    }
    let mut sources = FxHashSet::default();
    let mut deciding = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if value.is_instruction() && sources.insert(value) {
            pending.extend(value.operands());
            if value.is(Opcode::Alloca) {
                pending.extend(accesses(value));
            } else if value.is(Opcode::Phi) && is_real_choice(value) && analyses.loop_at(value.block()).is_none() {
                add_conditions(value.block(), analyses, &mut deciding, &mut pending);
            }
        }
    }
    sources
}

fn is_real_choice(phi: Value) -> bool {
    let mut constants = phi.operands().filter_map(Value::as_int);
    constants.next().is_some_and(|first| constants.any(|other| other != first))
}

/// `check-unrolled`: reports a loop that `[unroll]` is on and that is still there, and removes its marker.
pub fn check(function: Function, _: Scope) -> Result<Change> {
    let markers = function.markers(Marker::Loop);
    let message = format!(
        "could not unroll loop: no end is known at compile time within the limit of {MOST_TRIPS} iterations; \
         use `[unroll(n)]` to give a count"
    );
    let unmet = markers.iter().find(|marker| marker.tag(OPTIONAL_UNROLL).is_none());
    let failure = unmet.map(|&marker| {
        let body = marker.block().successors().next().and_then(|body| body.instructions().find_map(Value::location));
        let labels = Vec::from_iter(
            body.filter(|&body| Some(body) != marker.location()).map(|body| (body, "this would be repeated")),
        );
        Failure { labels, ..Failure::rejected(*marker, message) }
    });
    markers.into_iter().for_each(|marker| marker.erase());
    failure.map_or(Ok(Change::None), Err)
}

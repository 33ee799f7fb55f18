//! `unroll`: unrolls the loops that code generation left, once their counts are known.
//!
//! A loop is unrolled if `[unroll]` says so, if the shader is illegal otherwise, or if it is short and that moves an
//! array to registers. Inner loops go first. Unrolling one may reveal the count of another, so run this to a fixed point.

use dxil::Op;
use rustc_hash::FxHashSet;

use crate::ffi::{Analyses, Block, Change, Function, LoopHint, Opcode, Value};
use crate::passes::vocabulary::{Callee, Marker};
use crate::passes::{Failure, Result, Scope};

/// As in DXC.
const MOST_TRIPS: u32 = 1024;
/// The most instructions that unrolling may make of a loop that did not ask for it.
const MOST_FOR_A_GAIN: usize = 300;
const MOST_INSTRUCTIONS: usize = 1 << 20;

pub fn run(function: Function, Scope { analyses, .. }: Scope) -> Result<Change> {
    if function.entry().successors().next().is_none() {
        return Ok(Change::None);
    }
    let mut headers: Vec<Block> = function.blocks().filter(|&block| analyses.is_loop(block)).collect();
    if headers.is_empty() {
        return Ok(Change::None);
    }
    let must_be_constant = sources_of_constants(function);
    headers.sort_by_cached_key(|&header| std::cmp::Reverse(analyses.loops_around(header).count()));
    let mut changed = false;
    let mut outdated = FxHashSet::default();
    for header in headers {
        // The size of a loop around one that was just unrolled says little until that is simplified.
        if outdated.contains(&header) {
            continue;
        }
        if let Some(count) = count_to_unroll(header, analyses, &must_be_constant) {
            outdated.extend(analyses.loops_around(header));
            header.instructions().filter(|it| it.marker() == Some(Marker::Loop)).for_each(Value::erase);
            analyses.unroll(header, count);
            changed = true;
        }
    }
    Ok(Change::Flow.when(changed))
}

fn count_to_unroll(header: Block, analyses: Analyses, must_be_constant: &FxHashSet<Value>) -> Option<u32> {
    let blocks = analyses.loop_blocks(header);
    let body = || blocks.iter().flat_map(|block| block.instructions());
    let size = body().count();
    let is_asked = header.instructions().any(|it| it.marker() == Some(Marker::Loop));
    if is_asked || header.phis().any(|phi| must_be_constant.contains(&phi)) {
        let count = analyses.trip_count(header).or_else(|| analyses.max_trip_count(header).filter(|_| !is_asked))?;
        return (count <= MOST_TRIPS + 1 && count as usize * size <= MOST_INSTRUCTIONS).then_some(count);
    }
    let is_refused =
        header.predecessors().filter_map(Block::terminator).any(|edge| edge.loop_hint() == Some(LoopHint::DontUnroll));
    let layout = header.function().layout();
    let indexes_array = |gep: Value| {
        let address = gep.address(layout);
        (address.base.is(Opcode::Alloca) || address.base.is_read_only()) && !address.terms.is_empty()
    };
    if is_refused || size > MOST_FOR_A_GAIN || !body().any(|it| it.is(Opcode::Gep) && indexes_array(it)) {
        return None;
    }
    analyses.trip_count(header).filter(|&count| count as usize * size <= MOST_FOR_A_GAIN)
}

/// The instructions that texel offsets and the ranges of handles are computed from.
fn sources_of_constants(function: Function) -> FxHashSet<Value> {
    let is_offset = |name: &&str| name.starts_with("offset");
    let has_immediate_offsets = |op: Op| op == Op::TextureLoad || op.name().starts_with("Sample");
    let mut pending: Vec<Value> =
        function.markers(Marker::Handle).into_iter().map(|handle| handle.operand(0)).collect();
    for call in function.calls_of(|callee| matches!(callee, Callee::Operation(op) if has_immediate_offsets(op))) {
        let names = call.operation().into_iter().flat_map(Op::operand_names);
        pending.extend(names.zip(call.arguments()).filter(|(name, _)| is_offset(name)).map(|(_, offset)| offset));
    }
    let mut sources = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if value.is_instruction() && sources.insert(value) {
            pending.extend(value.operands());
            if value.is(Opcode::Alloca) {
                pending.extend(crate::passes::storage::accesses(value));
            }
        }
    }
    sources
}

/// `check-unrolled`: reports a loop that `[unroll]` is on and that is still there, and removes its marker.
pub fn check(function: Function, _: Scope) -> Result<Change> {
    let markers = function.markers(Marker::Loop);
    let message = "could not unroll loop: its bound is not known at compile time; use `[unroll(n)]` to give a count";
    let failure = markers.first().map(|&marker| Failure::rejected(marker, message));
    markers.into_iter().for_each(Value::erase);
    failure.map_or(Ok(Change::None), Err)
}

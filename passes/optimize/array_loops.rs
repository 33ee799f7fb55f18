//! Finds the short loops whose unrolling leaves an array with constant indices alone, so that it needs no memory.
//!
//! DXC unrolls every short loop. Those that free no array are left to the driver, which knows its own costs.

use rustc_hash::FxHashSet;

use super::arrays::variable_addresses;
use crate::ffi::{Analyses, Block, Function, Loop, LoopHint, Opcode, Value};
use crate::ir::vocabulary::Marker;

/// The most that a nest of loops may weigh once it is unrolled, as in DXC.
const MOST_WEIGHT: u64 = 150;
/// The most values that an index may be computed from.
const MOST_SOURCES: usize = 32;

/// Gives their headers.
pub fn loops_worth_unrolling<'a>(function: Function<'a>, analyses: Analyses<'a>) -> FxHashSet<Block<'a>> {
    let mut headers = FxHashSet::default();
    let short_nest = |gep: Value<'a>| loops_behind(gep, analyses).filter(|nest| is_short(nest, MOST_WEIGHT, analyses));
    for local in function.allocas() {
        let nests: Option<Vec<_>> = variable_addresses(local).map(short_nest).collect();
        headers.extend(nests.into_iter().flatten().flatten().map(Loop::header));
    }
    if function.possible_globals().into_iter().any(Value::is_read_only) {
        let is_variable = |it: &Value| it.is(Opcode::Gep) && !it.operands().skip(1).all(Value::is_constant);
        let is_in_table = |gep: &Value| gep.address(function.layout()).base.is_read_only();
        let addresses = function.instructions().filter(is_variable).filter(is_in_table);
        headers.extend(addresses.filter_map(short_nest).flatten().map(Loop::header));
    }
    headers
}

/// The loops around an address, innermost first, if their counters and constants are all that it is computed from.
fn loops_behind<'a>(gep: Value<'a>, analyses: Analyses<'a>) -> Option<Vec<Loop<'a>>> {
    let mut pending = Vec::from_iter(gep.operands().skip(1));
    let mut sources = Vec::new();
    while let Some(value) = pending.pop() {
        if value.is_constant() || sources.contains(&value) {
            continue;
        }
        let folds = match value.opcode()? {
            Opcode::Alloca => false,
            Opcode::Load => value.operand(0).address(gep.block().function().layout()).base.is_read_only(),
            Opcode::Call => value.is_speculatable() && !value.expect_call().arguments().all(Value::is_constant),
            _ => true,
        };
        if !folds || sources.len() == MOST_SOURCES {
            return None;
        }
        sources.push(value);
        pending.extend(value.operands());
    }
    let counted: Vec<Block> = sources.into_iter().filter(|it| it.is(Opcode::Phi)).map(Value::block).collect();
    let nest: Vec<Loop> = analyses.loops_around(gep.block()).filter(|it| counted.contains(&it.header())).collect();
    counted.iter().all(|&header| nest.iter().any(|it| it.header() == header)).then_some(nest)
}

/// Whether DXC unrolls a loop without being asked, although [`weight`] only estimates its costs.
pub fn is_surely_unrolled(candidate: Loop, analyses: Analyses) -> bool {
    is_short(&[candidate], MOST_WEIGHT / 2, analyses)
}

fn is_short(nest: &[Loop], most_weight: u64, analyses: Analyses) -> bool {
    let is_refused = |it: &Loop| {
        it.header()
            .predecessors()
            .filter_map(Block::terminator)
            .any(|edge| edge.loop_hint() == Some(LoopHint::DontUnroll))
    };
    let Some(&outermost) = nest.last().filter(|_| !nest.iter().any(is_refused)) else { return false };
    let blocks = outermost.blocks();
    // Counting trips is slow, and most loops are too long even for one.
    let fits = |copies: &dyn Fn(Block) -> Option<u64>| {
        let mut weights = blocks.iter().flat_map(|&block| {
            let copies = copies(block);
            block.instructions().map(move |instruction| copies?.checked_mul(weight(instruction)))
        });
        weights
            .try_fold(0u64, |total, weight| total.checked_add(weight?).filter(|&total| total <= most_weight))
            .is_some()
    };
    let trips = |it: Loop| it.trip_count().or_else(|| it.max_trip_count().filter(|_| it != outermost));
    fits(&|_| Some(1))
        && fits(&|block| {
            let mut around = analyses.loops_around(block).filter(|it| nest.contains(it));
            around.try_fold(1u64, |copies, it| copies.checked_mul(trips(it)?.into()))
        })
}

/// About what DXC takes an instruction to cost.
fn weight(instruction: Value) -> u64 {
    match instruction.opcode() {
        Some(Opcode::Phi | Opcode::Freeze | Opcode::Br) => 0,
        Some(Opcode::Call) if instruction.marker() == Some(Marker::Handle) => 0,
        Some(Opcode::Call) if instruction.marker().is_none() => instruction.expect_call().arguments().len() as u64 + 2,
        _ => 1,
    }
}

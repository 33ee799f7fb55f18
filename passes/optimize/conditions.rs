//! `hide-conditions`: keeps InstCombine linear where very many branches test one value.
//!
//! For each use of a value, InstCombine goes through all the branches that test it. Those past a limit get their
//! condition through a marker that it cannot see into.

use rustc_hash::FxHashMap;

use crate::ffi::{Block, Builder, Change, Function, Opcode, Value};
use crate::ir::vocabulary::Marker;
use crate::passes::{Result, Scope};

const MOST_TESTS: u32 = 64;
/// About how far InstCombine looks into a condition.
const DEPTH: u32 = 4;

pub fn run(function: Function, _: Scope) -> Result<Change> {
    if function.blocks().nth(MOST_TESTS as usize).is_none() {
        return Ok(Change::None);
    }
    let mut tests = FxHashMap::default();
    let mut changed = false;
    for branch in function.blocks().filter_map(Block::terminator).filter(|last| last.is(Opcode::Br)) {
        if let Some(condition) =
            branch.condition().filter(|&condition| count(condition, DEPTH, &mut tests) > MOST_TESTS)
        {
            branch.set_condition(Builder::before(branch).mark(Marker::Opaque, condition.ty(), &[condition]));
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

/// Counts one more test of `value` and of what it is computed from, and gives the highest count.
fn count<'a>(value: Value<'a>, depth: u32, tests: &mut FxHashMap<Value<'a>, u32>) -> u32 {
    if value.is_constant() {
        return 0;
    }
    let own = *tests.entry(value).and_modify(|count| *count += 1).or_insert(1);
    let is_seen_through = |opcode: Opcode| {
        opcode.is_binary()
            || opcode.is_cast()
            || matches!(opcode, Opcode::ICmp | Opcode::FCmp | Opcode::Select | Opcode::FNeg)
    };
    match depth > 0 && value.opcode().is_some_and(is_seen_through) {
        true => value.operands().map(|operand| count(operand, depth - 1, tests)).fold(own, u32::max),
        false => own,
    }
}

//! What depends on a value, and which branches a value depends on.

use rustc_hash::FxHashSet;

use super::storage::Transfer;
use crate::ffi::{Analyses, Block, Call, Opcode, Value};

/// `sources` and the instructions computed from them, through registers or memory. The walk goes on past an
/// instruction only if that `passes_it_on`.
pub fn dependents<'a>(sources: &[Call<'a>], passes_it_on: impl Fn(Value<'a>) -> bool) -> Vec<Value<'a>> {
    let mut pending: Vec<Value> = sources.iter().map(|&call| *call).collect();
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        if value.is_instruction() {
            found.push(value);
            if !passes_it_on(value) {
                continue;
            }
            let written = if value.is(Opcode::Store) { Some(1) } else { Transfer::of(value).map(|_| 0) };
            pending.extend(written.map(|index| value.operand(index).address(value.block().function().layout()).base));
        }
        pending.extend(value.users());
    }
    found
}

/// Adds the conditions of the branches between a join and its dominator, unless they are `seen`.
pub fn add_conditions<'a>(
    join: Block<'a>,
    analyses: Analyses<'a>,
    seen: &mut FxHashSet<(Block<'a>, Block<'a>)>,
    conditions: &mut Vec<Value<'a>>,
) {
    let Some(fork) = analyses.immediate_dominator(join) else { return };
    let mut pending: Vec<Block> = join.predecessors().collect();
    while let Some(block) = pending.pop() {
        if seen.insert((fork, block)) {
            conditions.extend(block.terminator().and_then(Value::condition));
            pending.extend(block.predecessors().filter(|_| block != fork));
        }
    }
}

/// Whether a value plainly depends on an input or a resource. It looks only a few instructions deep.
pub fn is_computed_at_run_time(value: Value) -> bool {
    const DEPTH: u32 = 4;
    fn reads_outside(value: Value, depth: u32) -> bool {
        match value.opcode() {
            Some(Opcode::Phi | Opcode::Select | Opcode::Load) | None => false,
            Some(Opcode::Call) if value.operation().is_some() && !value.is_speculatable() => true,
            _ => depth > 0 && value.operands().any(|operand| reads_outside(operand, depth - 1)),
        }
    }
    reads_outside(value, DEPTH)
}

/// What a value may be.
pub struct Alternatives<'a> {
    /// The phis and selects that it comes through.
    pub choices: Vec<Value<'a>>,
    /// The values that it comes from, other than `undef`.
    pub sources: Vec<Value<'a>>,
}

pub fn alternatives(value: Value<'_>) -> Alternatives<'_> {
    let mut found = Alternatives { choices: Vec::new(), sources: Vec::new() };
    if value.as_int().is_some() {
        found.sources.push(value);
        return found;
    }
    let mut pending = vec![value];
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        match value.opcode() {
            _ if !seen.insert(value) || value.is_undef() => {}
            Some(opcode @ (Opcode::Phi | Opcode::Select)) => {
                pending.extend(value.operands().skip((opcode == Opcode::Select).into()));
                found.choices.push(value);
            }
            _ => found.sources.push(value),
        }
    }
    found
}

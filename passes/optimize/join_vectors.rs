//! `join-vectors`: a vector that is taken apart only to be put together again stays whole.
//!
//! Lowering gives each component a phi of its own, and a variable or a marker may hide that scalars come from
//! one vector. This works back from each chain of `insertelement`, and does nothing before shader model 6.9.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ffi::{Block, Builder, Change, Function, Opcode, Value};
use crate::ir::vocabulary::{LONGEST_SHORT_VECTOR, whole_of};
use crate::passes::{Result, Scope};

pub fn run(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    if !target.vectors {
        return Ok(Change::None);
    }
    let is_last = |it: &Value| it.is(Opcode::InsertElement) && it.users().any(|user| !user.is(Opcode::InsertElement));
    let mut pending: Vec<Value> = function.instructions().filter(is_last).collect();
    let builder = Builder::new(function.context());
    let mut changed = false;
    while let Some(chain) = pending.pop() {
        let Some(lanes) = inserted_lanes(chain) else { continue };
        if let Some(vector) = whole_of(&lanes).or_else(|| join_phis(&builder, &lanes, &mut pending)) {
            chain.replace_uses(vector);
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed && function.erase_dead_instructions()))
}

/// The scalars that a chain of `insertelement` puts in a vector.
fn inserted_lanes(mut vector: Value<'_>) -> Option<Vec<Value<'_>>> {
    let mut lanes = vec![None; vector.ty().member_count() as usize];
    while vector.is(Opcode::InsertElement) {
        lanes.get_mut(vector.operand(2).as_int()? as usize)?.get_or_insert(vector.operand(1));
        vector = vector.operand(0);
    }
    (0..).zip(lanes).map(|(index, lane)| lane.or_else(|| vector.member(index))).collect()
}

/// What each phi takes from a predecessor.
fn entries<'a>(phis: &[Value<'a>], source: Block<'a>) -> Vec<Value<'a>> {
    let entry = |phi: &Value<'a>| phi.expect_phi().value_from(source);
    phis.iter().map(entry).collect()
}

/// Replaces the phis of a vector's components by one. The chains that this takes go to `pending`.
fn join_phis<'a>(builder: &Builder<'a>, lanes: &[Value<'a>], pending: &mut Vec<Value<'a>>) -> Option<Value<'a>> {
    let first = lanes[0];
    let mut seen = FxHashSet::default();
    if !lanes.iter().all(|&lane| lane.is(Opcode::Phi) && lane.block() == first.block() && seen.insert(lane)) {
        return None;
    }
    let sources: Vec<Block> = first.as_phi()?.incoming().map(|(_, source)| source).collect();
    let arrives_whole = |&source: &Block| whole_of(&entries(lanes, source)).is_some();
    if lanes.len() <= LONGEST_SHORT_VECTOR as usize && !sources.iter().any(arrives_whole) {
        return None;
    }
    builder.take_place_of(first);
    let phi = builder.phi(first.block(), first.ty().vector(lanes.len() as u32));
    builder.position_before(first.block().first_after_phis()?);
    lanes.iter().zip(builder.lanes(*phi)).for_each(|(old, new)| old.replace_uses(new));
    let mut vectors = FxHashMap::default();
    for source in sources {
        builder.take_place_of(source.terminator().expect("a predecessor branches"));
        let vector = *vectors.entry(source).or_insert_with(|| builder.gather(&entries(lanes, source)));
        pending.extend(vector.is(Opcode::InsertElement).then_some(vector));
        phi.add_incoming(vector, source);
    }
    Some(*phi)
}

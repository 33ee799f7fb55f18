//! Copy elision: a local array that is copied whole into another one and then never used shares its memory with that.
//!
//! That is how a function returns an array, or a struct that holds one.

use rustc_hash::FxHashSet;

use super::arrays::variable_addresses;
use crate::ffi::{Function, Opcode, Value};
use crate::ir::graph::Graph;
use crate::ir::storage::{Transfer, accesses};

/// Each try may walk the whole function.
const MOST_TRIES: usize = 64;

/// Says whether any arrays were merged.
pub fn merge_moved_arrays<'a>(function: Function<'a>, graph: impl Fn() -> &'a Graph<'a>) -> bool {
    let layout = function.layout();
    let is_whole_copy = |copy: Value| {
        let held = |side: u32| Some(copy.operand(side)).filter(|it| it.is(Opcode::Alloca))?.allocated_type();
        Transfer::of(copy) == Some(Transfer::Copy)
            && held(0).is_some_and(|ty| held(1) == Some(ty) && copy.operand(2).as_int() == Some(layout.size_of(ty)))
    };
    let copies_into =
        |alloca: Value<'a>| alloca.users().filter(move |&it| is_whole_copy(it) && it.operand(0) == alloca);
    let copies: Vec<Value> = function.allocas().flat_map(copies_into).take(MOST_TRIES).collect();
    let mut erased = FxHashSet::default();
    for copy in copies {
        if erased.contains(&copy) {
            continue;
        }
        let target = copy.operand(0);
        let source = copy.operand(1);
        let moves = FxHashSet::from_iter(copies_into(target).filter(|it| it.operand(1) == source));
        let may_merge = source != target && stays_in_memory(source) && stays_in_memory(target);
        if may_merge && is_moved(source, target, &moves, graph()) {
            moves.iter().for_each(|it| it.erase());
            erased.extend(moves);
            target.replace_with(source);
        }
    }
    !erased.is_empty()
}

/// An array that is loaded and stored at constant indices alone is better off in registers.
fn stays_in_memory(array: Value) -> bool {
    variable_addresses(array).next().is_some() || accesses(array).all(|access| Transfer::of(access).is_some())
}

/// Whether no access to `source` can follow one to `target`. Each of the `moves` reads first, and then writes.
fn is_moved<'a>(source: Value<'a>, target: Value<'a>, moves: &FxHashSet<Value<'a>>, graph: &Graph<'a>) -> bool {
    let earlier = FxHashSet::from_iter(accesses(source));
    let later = FxHashSet::from_iter(accesses(target));
    let is_plain = |it: &Value| it.is(Opcode::Load) || it.is(Opcode::Store) || Transfer::of(*it).is_some();
    if !earlier.iter().chain(&later).all(is_plain) || !earlier.intersection(&later).all(|it| moves.contains(it)) {
        return false;
    }
    let blocks =
        |accesses: &FxHashSet<Value>| FxHashSet::from_iter(accesses.iter().filter_map(|it| graph.number(it.block())));
    let earlier_blocks = blocks(&earlier);
    let later_blocks = blocks(&later);
    let is_in_order = |&block: &usize| {
        let rest = graph.blocks[block].instructions().skip_while(|it| !later.contains(it));
        !rest.skip(1).any(|it| earlier.contains(&it))
    };
    let mut reached = FxHashSet::default();
    let mut pending = Vec::from_iter(later_blocks.iter().copied());
    while let Some(block) = pending.pop() {
        pending.extend(graph.successors[block].iter().filter(|&&next| reached.insert(next)));
    }
    reached.is_disjoint(&earlier_blocks) && later_blocks.intersection(&earlier_blocks).all(is_in_order)
}

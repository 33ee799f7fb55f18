//! Keeps LLVM's passes linear on values that have very many users.
//!
//! Each time InstCombine changes one access to a local array, it goes through all the others. It does the same for
//! the components of a vector, and it searches a chain of `insertelement` from its end for each component that is read.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Contents, Pass, Result, Scope};
use crate::ffi::{Block, Builder, Change, Function, Opcode, Value};
use crate::ir::vocabulary::{LONGEST_SHORT_VECTOR, Marker};

pub const FORWARD_COMPONENTS: Pass =
    Pass::new("forward-components", forward_components).only_for(Contents::VECTORS).adding_nothing();
pub const HIDE: Pass =
    Pass::new("hide-crowds", hide).only_for(Contents::MEMORY.union(Contents::VECTORS)).adding_nothing();
pub const REVEAL: Pass = Pass::new("reveal-crowds", reveal).adding_nothing();
pub const PASSES: &[&Pass] = &[&FORWARD_COMPONENTS, &HIDE, &REVEAL];

/// More users than this are a crowd.
const MOST_USERS: usize = 64;
/// How many components are read through one marker.
const GROUP: usize = 8;
/// The most cases with an empty block that SimplifyCFG is given, since it compares each with all the others.
const MOST_EMPTY_CASES: usize = 128;
/// Tells the markers that `hide-crowds` adds from others.
const TAG: &str = "hl.crowd";

/// `hide-crowds`: leads the users of a crowded array or vector through markers, until `reveal-crowds`.
fn hide(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    let mut changed = false;
    let arrays: Vec<Value> = function.allocas().collect();
    for &array in arrays.iter().filter(|array| array.users().nth(MOST_USERS).is_some()) {
        // Copies keep the array itself, as `refine-types` needs to know what they move.
        let accesses = Vec::from_iter(array.users().filter(|user| user.is(Opcode::Gep)));
        let builder = Builder::before(array);
        builder.position_after(arrays[arrays.len() - 1]);
        lead_through_marker(&builder, array, &accesses);
        changed = true;
    }
    if target.vectors {
        let is_crowded = |it: &Value| is_long(*it) && it.users().nth(MOST_USERS).is_some();
        for vector in Vec::from_iter(function.instructions().filter(is_crowded)) {
            let reads = Vec::from_iter(vector.users().filter(|user| user.is(Opcode::ExtractElement)));
            let builder = Builder::before(vector);
            builder.position_after(vector);
            reads.chunks(GROUP).for_each(|group| lead_through_marker(&builder, vector, group));
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

/// `value` is the first operand of each user.
fn lead_through_marker<'a>(builder: &Builder<'a>, value: Value<'a>, users: &[Value<'a>]) {
    let marker = builder.mark(Marker::Opaque, value.ty(), &[value]);
    marker.set_tag(TAG, 1);
    users.iter().for_each(|user| user.set_operand(0, marker));
}

/// `reveal-crowds`: undoes `hide-crowds`.
fn reveal(function: Function, _: Scope) -> Result<Change> {
    let mut markers = function.markers(Marker::Opaque);
    markers.retain(|marker| marker.tag(TAG).is_some());
    markers.iter().for_each(|marker| marker.replace_with(marker.operand(0)));
    Ok(Change::Instructions.when(!markers.is_empty()))
}

fn is_long(value: Value) -> bool {
    value.ty().is_vector() && value.ty().member_count() > LONGEST_SHORT_VECTOR.into()
}

/// The component that an `insertelement` sets, if that is a constant.
fn inserted_index(insertion: Value) -> Option<u64> {
    insertion.is(Opcode::InsertElement).then(|| insertion.operand(2).as_int())?
}

/// `forward-components`: gives each read of a long vector's component what was last put there.
fn forward_components(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    if !target.vectors {
        return Ok(Change::None);
    }
    let is_first = |it: &Value| inserted_index(*it).is_some() && inserted_index(it.operand(0)).is_none();
    let mut changed = false;
    for first in Vec::from_iter(function.instructions().filter(is_first).filter(|&it| is_long(it))) {
        changed |= forward_from(first);
    }
    Ok(Change::Instructions.when(changed))
}

/// Walks the tree of insertions that starts at `first`, with the insertion that last set each component.
fn forward_from(first: Value) -> bool {
    enum Step<'a> {
        Enter(Value<'a>),
        Restore(u64, Option<Value<'a>>),
    }
    let mut changed = false;
    let mut setters = FxHashMap::default();
    let mut pending = vec![Step::Enter(first)];
    while let Some(step) = pending.pop() {
        let insertion = match step {
            Step::Enter(insertion) => insertion,
            Step::Restore(index, earlier) => {
                setters.insert(index, earlier);
                continue;
            }
        };
        let index = inserted_index(insertion).expect("only such insertions are entered");
        pending.push(Step::Restore(index, setters.insert(index, Some(insertion)).flatten()));
        for user in Vec::from_iter(insertion.users()) {
            if inserted_index(user).is_some() {
                pending.push(Step::Enter(user));
            } else if let Some(read) = user.is(Opcode::ExtractElement).then(|| user.operand(1).as_int()).flatten() {
                match setters.get(&read).copied().flatten() {
                    Some(setter) => user.replace_with(setter.operand(1)),
                    None => user.set_operand(0, first.operand(0)),
                }
                changed = true;
            }
        }
    }
    changed
}

/// Whether a function has a `switch`, and none that would take SimplifyCFG too long.
pub fn has_only_modest_switches(function: Function) -> bool {
    let is_empty = |case: &Block| case.instructions().nth(1).is_none();
    let switches = function.blocks().filter_map(Block::terminator).filter(|last| last.is(Opcode::Switch));
    let empty_cases = |switch: Value| FxHashSet::from_iter(switch.successors().filter(is_empty)).len();
    switches.map(empty_cases).max().is_some_and(|most| most <= MOST_EMPTY_CASES)
}

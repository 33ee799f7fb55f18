//! `guard-loads` and `define-values`: an element that nothing has written reads as some value, never as `undef`.
//!
//! LLVM deletes code that branches on `undef`, and the validator refuses to store it to a buffer. Any pass may find
//! that a load of local memory gives it, so each such load is frozen, and what is left frozen becomes zero.

use rustc_hash::FxHashSet;

use crate::ffi::{Builder, Change, Function, Opcode, TypeKind, Value};
use crate::passes::optimize::is_private_array;
use crate::passes::{Result, Scope};

fn is_local_load(value: Value) -> bool {
    value.is(Opcode::Load) && value.operand(0).ty().kind() == TypeKind::Pointer(0)
}

/// Guarantees that a `freeze` is the only user of each load from the thread's own memory.
pub fn guard_loads(function: Function, _: Scope) -> Result<Change> {
    let builder = Builder::new(function.context());
    let loads: Vec<Value> = function.instructions().filter(|&it| is_local_load(it)).collect();
    Ok(Change::Instructions.when(loads.into_iter().fold(false, |changed, load| freeze(&builder, load) | changed)))
}

/// Makes a `freeze` the only user of a load, and says whether it was not.
pub(super) fn freeze(builder: &Builder, load: Value) -> bool {
    if load.only_user().is_some_and(|user| user.is(Opcode::Freeze)) {
        return false;
    }
    builder.take_place_of(load);
    builder.position_after(load);
    let frozen = builder.freeze(load);
    load.replace_uses(frozen);
    frozen.set_operand(0, load);
    true
}

/// Runs after SROA. Guarantees that no `undef` flows to where a load was, and that only loads are frozen.
pub fn define_values<'a>(function: Function<'a>, scope: Scope<'a>) -> Result<Change> {
    let promoted = |it: &Value| it.is(Opcode::Freeze) && !is_local_load(it.operand(0));
    let freezes: Vec<Value> = function.instructions().filter(promoted).collect();
    freezes.iter().filter(|freeze| freeze.operand(0).is_undef()).for_each(|&freeze| erase_copies(freeze));
    // An element that no path has written is like any other variable that was never set.
    // DXC does not see that where it leaves the array in memory, or from shader model 6.9 in a whole vector.
    let is_reported = scope.target.optimizes && !scope.target.vectors;
    let never_written = freezes.iter().filter(|freeze| is_reported && freeze.operand(0).is_undef() && freeze.is_used());
    let unset: Vec<Value> = never_written.map(|&freeze| mark_unset(freeze)).collect();
    let mut pending = freezes.clone();
    let mut seen = FxHashSet::default();
    while let Some(instruction) = pending.pop() {
        for (index, operand) in (0..).zip(instruction.operands()) {
            if operand.is_undef() {
                instruction.set_operand(index, operand.ty().zero());
            } else if operand.is_instruction() && only_moves_bits(operand) && seen.insert(operand) {
                pending.push(operand);
            }
        }
    }
    freezes.iter().for_each(|freeze| freeze.replace_with(freeze.operand(0)));
    unset.into_iter().for_each(|marker| super::unset::define_one(marker, scope));
    Ok(Change::Instructions.when(!freezes.is_empty()))
}

/// An array that is given an element which nothing has written may as well keep what it holds.
fn erase_copies(unwritten: Value) {
    let layout = unwritten.block().function().layout();
    let mut pending = vec![unwritten];
    while let Some(value) = pending.pop() {
        for user in Vec::from_iter(value.users()) {
            if user.is(Opcode::Freeze) {
                pending.push(user);
            } else if user.is(Opcode::Store) && is_private_array(user.operand(1).address(layout).base) {
                user.erase();
            }
        }
    }
}

fn mark_unset(freeze: Value<'_>) -> Value<'_> {
    let marker = Builder::before(freeze).unset(freeze.ty());
    freeze.set_operand(0, marker);
    marker
}

/// Whether SROA may have made this instruction of a store and a load.
fn only_moves_bits(instruction: Value) -> bool {
    use Opcode::*;
    matches!(
        instruction.opcode(),
        Some(
            Phi | Select
                | BitCast
                | Trunc
                | ZExt
                | And
                | Or
                | Shl
                | LShr
                | ExtractElement
                | InsertElement
                | ShuffleVector
        )
    )
}

//! `simplify-arrays`: removes the arrays that nothing reads or writes, that hold only constants or that only copy a
//! constant buffer. It prepares for registers those that have only constant indices, by expanding their copies and
//! fills: SROA would keep the parts that are only copied in memory.

use super::copies::read_from_buffer;
use super::moves::merge_moved_arrays;
use super::tables::make_table;
use crate::ffi::{Change, Function, Layout, Linkage, Opcode, TypeKind, Value};
use crate::ir::storage::{Transfer, accesses, all_accesses};
use crate::passes::legalize::memory;
use crate::passes::{Result, Scope};

/// The most scalars that a copy is expanded into.
const MOST_SCALARS: usize = 256;

pub fn run<'a>(function: Function<'a>, scope: Scope<'a>) -> Result<Change> {
    let module = function.module();
    let layout = function.layout();
    let is_private = |global: &Value| global.linkage() == Linkage::Internal;
    let mut change =
        Change::Instructions.when(scope.target.optimizes && merge_moved_arrays(function, || scope.graph()));
    for alloca in function.allocas().filter(|&alloca| variable_addresses(alloca).next().is_some()) {
        let is_unread = read_from_buffer(alloca, layout, scope) || make_table(alloca, module);
        change = change.max(Change::Instructions.when(is_unread));
    }
    let globals: Vec<Value> = function.possible_globals().into_iter().filter(is_private).collect();
    for &array in globals.iter().filter(|&&global| is_static_of(global, function)) {
        change = change.max(Change::Instructions.when(read_from_buffer(array, layout, scope)));
    }
    let allocas: Vec<Value> = function.allocas().collect();
    change = change.max(Change::Instructions.when(remove_unset_copies(&allocas, layout)));
    for variable in allocas.iter().copied().chain(globals) {
        if all_accesses(variable, &|access| only_writes(access, variable, layout)) {
            let mut writes: Vec<Value> =
                accesses(variable).filter(|write| write.block().function() == function).collect();
            writes.dedup();
            change = change.max(Change::Instructions.when(!writes.is_empty()));
            writes.into_iter().for_each(Value::erase);
        }
    }
    for alloca in allocas.into_iter().filter(|&alloca| suits_registers(alloca, layout)) {
        while let Some(transfer) = accesses(alloca).find(|&access| Transfer::of(access).is_some()) {
            memory::expand(transfer, usize::MAX)?;
            change = Change::Flow;
        }
    }
    Ok(change)
}

/// Whether a variable is a local or static array, which no other thread or shader sees.
pub fn is_private_array(variable: Value) -> bool {
    variable.ty().kind() == TypeKind::Pointer(0)
        && variable.allocated_type().is_some_and(|ty| matches!(ty.kind(), TypeKind::Array(..)))
}

/// Whether a global is memory of the thread that no other function reaches.
fn is_static_of(global: Value, function: Function) -> bool {
    let is_writable = !global.is_read_only() && global.ty().kind() == TypeKind::Pointer(0);
    is_writable && all_accesses(global, &|access| access.block().function() == function)
}

/// Removes the copies from locals that nothing writes into other arrays, which may as well keep what they hold.
fn remove_unset_copies<'a>(allocas: &[Value<'a>], layout: Layout<'a>) -> bool {
    let target = |access: Value<'a>| Transfer::of(access).map(|_| access.operand(0).address(layout).base);
    let mut pending = allocas.to_vec();
    let mut changed = false;
    while let Some(alloca) = pending.pop() {
        let only_reads = |access: Value<'a>| access.is(Opcode::Load) || target(access).is_some_and(|it| it != alloca);
        if !accesses(alloca).all(only_reads) {
            continue;
        }
        for copy in Vec::from_iter(accesses(alloca)) {
            if let Some(array) = target(copy).filter(|&it| is_private_array(it)) {
                copy.erase();
                pending.extend(array.is_instruction().then_some(array));
                changed = true;
            }
        }
    }
    changed
}

/// Whether SROA may find something to do: a local that is loaded or stored, at constant offsets alone.
pub fn has_fixed_local(function: Function) -> bool {
    let is_plain = |access: Value| !access.is(Opcode::Call) || Transfer::of(access).is_some();
    function.allocas().any(|alloca| variable_addresses(alloca).next().is_none() && accesses(alloca).all(is_plain))
}

/// The GEPs into a variable that have an index which is not constant.
pub fn variable_addresses(variable: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let mut pending = vec![variable];
    let geps = std::iter::from_fn(move || {
        let pointer = pending.pop()?;
        pending.extend(pointer.users().filter(|user| user.is(Opcode::Gep)));
        Some(pointer)
    });
    geps.skip(1).filter(|gep| !gep.operands().skip(1).all(Value::is_constant))
}

fn only_writes(access: Value, variable: Value, layout: Layout) -> bool {
    let is_into_it = |operand: u32| access.operand(operand).address(layout).base == variable;
    if access.is(Opcode::Store) { !is_into_it(0) } else { Transfer::of(access).is_some() && !is_into_it(1) }
}

fn suits_registers(alloca: Value, layout: Layout) -> bool {
    let is_short = alloca.allocated_type().is_some_and(|ty| {
        matches!(ty.kind(), TypeKind::Array(element, length) if element.member_count() == 0 && length <= MOST_SCALARS as u64)
    });
    let is_fixed = |pointer: Value| {
        let address = pointer.address(layout);
        address.base != alloca || address.terms.is_empty()
    };
    let is_plain = |access: Value| match Transfer::of(access) {
        Some(kind) => kind != Transfer::Move && access.operand(2).is_constant(),
        None => access.is(Opcode::Load) || access.is(Opcode::Store),
    };
    is_short && accesses(alloca).all(|access| is_plain(access) && access.operands().all(is_fixed))
}

//! `legalize-pointers`: each pointer is one typed GEP into one variable.
//!
//! LLVM makes byte offsets of GEPs, chains them, and chooses among pointers with phis and selects. Guarantees that
//! none of that is left where the variable's type gives a way, that each access fits its element, and that no variable
//! is an array of arrays.

use rustc_hash::FxHashMap;

use super::choices;
use crate::ffi::{Builder, Change, Function, Layout, Opcode, Type, TypeKind, Value};
use crate::ir::storage::{
    Access, Index, View, accessed, accesses, find_path, holds, retype, scaled_address, type_behind,
};
use crate::passes::{Result, Scope, Target};

pub fn run(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    let had_choices = choices::remove(function)?;
    let mut changed = flatten_variables(function, target);
    let builder = Builder::new(function.context());
    let layout = function.layout();
    for access in function.instructions().filter(|it| it.is(Opcode::Load) || it.is(Opcode::Store)).collect::<Vec<_>>() {
        changed |= split_misfit(&builder, access)?;
    }
    let mut typed = FxHashMap::default();
    for user in function.instructions().filter(|&user| may_take_pointers(user, target)).collect::<Vec<_>>() {
        if let Some(comparison) = compare_offsets(&builder, user, layout) {
            user.replace_with(comparison);
            changed = true;
            continue;
        }
        for (index, pointer) in
            (0..).zip(user.operands()).filter(|(_, pointer)| pointer.is(Opcode::Gep) && pointer.ty().is_pointer())
        {
            // Export finds the typed way to a pointer that needs no arithmetic.
            if target.exports && is_direct(pointer, layout) {
                continue;
            }
            let wanted = accessed(user).map_or(function.context().void(), |(_, ty)| ty);
            let new = *typed.entry((pointer, wanted)).or_insert_with(|| {
                builder.take_place_of(if pointer.is_instruction() { pointer } else { user });
                typed_pointer(&builder, pointer, wanted).unwrap_or(pointer)
            });
            user.set_operand(index, new);
            changed |= new != pointer;
        }
    }
    if changed {
        function.erase_dead_instructions();
    }
    Ok(Change::Flow.when(had_choices).max(Change::Instructions.when(changed)))
}

fn may_take_pointers(user: Value, target: Target) -> bool {
    match user.opcode() {
        Some(Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg) => true,
        Some(Opcode::ICmp) => user.operand(0).ty().is_pointer(),
        Some(Opcode::Call) => !target.exports,
        _ => false,
    }
}

fn is_direct(pointer: Value, layout: Layout) -> bool {
    let is_element = || {
        let base = pointer.operand(0);
        base.allocated_type()
            .is_some_and(|ty| matches!(ty.kind(), TypeKind::Array(element, _) if element == pointer.gep_source_type()))
    };
    is_element() || pointer.address(layout).terms.is_empty()
}

/// Splits a load or a store that does not fit one scalar or vector of its variable, and says whether it did.
fn split_misfit(builder: &Builder, access: Value) -> Result<bool> {
    let module = access.block().function().module();
    let layout = module.layout();
    let Some((pointer, ty)) = accessed(access).filter(|(_, ty)| ty.scalar().bits() >= 16) else { return Ok(false) };
    let address = scaled_address(pointer, layout);
    let size = layout.store_size_of(ty) as i64;
    let Some(root) = type_behind(address.base) else { return Ok(false) };
    let is_whole = |(path, found): (Vec<Index>, Type)| {
        found.bits() == ty.bits()
            && (i64::from(access.alignment()) >= size || path.iter().all(|index| index.divisor == 1))
    };
    if find_path(layout, root, address, |part| part == ty).is_some_and(is_whole) {
        return Ok(false);
    }
    let Some(view) = View::of(module, pointer).filter(|view| !holds(view.ty, &|scalar| scalar.bits() < 16)) else {
        return Ok(false);
    };
    builder.take_place_of(access);
    let parts = Access::new(builder, access, view)?;
    let lane = i64::from(ty.scalar().bits() / 8);
    if access.is(Opcode::Load) {
        let lanes = parts.read_scalars(builder, ty.scalar(), size / lane);
        access.replace_uses(if ty.is_vector() { builder.vector(&lanes) } else { lanes[0] });
    } else {
        parts.write(builder, builder.lanes(access.operand(0)).into_iter().map(|value| (value, lane)));
    }
    access.erase();
    Ok(true)
}

/// Gives one dimension to each array of arrays, and words to each variable of bytes, that the function uses.
fn flatten_variables(function: Function, target: Target) -> bool {
    let module = function.module();
    let is_accessed = |global: &Value| {
        let is_here = |access: Value| access.block().function() == function && !access.is(Opcode::Call);
        accesses(*global).any(is_here)
    };
    let mut changed = false;
    let allocas = function.entry().instructions().filter(|it| it.is(Opcode::Alloca));
    for variable in allocas.chain(function.possible_globals()).collect::<Vec<_>>() {
        let Some(ty) = variable.allocated_type() else { continue };
        let layers =
            std::iter::successors(Some(ty), |ty| matches!(ty.kind(), TypeKind::Array(..)).then(|| ty.member(0)));
        let element = match layers.enumerate().last() {
            _ if holds(ty, &|scalar| scalar.bits() == 8) => module.context().i32(),
            Some((2.., element)) => element,
            _ => continue,
        };
        changed |= (variable.is_instruction()
            || is_accessed(&variable)
            || !target.exports && holds(ty, &|scalar| scalar.bits() != 8))
            && retype(module, variable, element).is_some();
    }
    changed
}

/// Pointers into one variable compare as their offsets do.
fn compare_offsets<'a>(builder: &Builder<'a>, comparison: Value<'a>, layout: Layout<'a>) -> Option<Value<'a>> {
    let predicate = comparison.int_predicate()?;
    let [left, right] = [0, 1].map(|side| scaled_address(comparison.operand(side), layout));
    builder.take_place_of(comparison);
    (left.base == right.base)
        .then(|| builder.icmp(predicate.signed(), builder.distance(&left, 1), builder.distance(&right, 1)))
}

fn typed_pointer<'a>(builder: &Builder<'a>, pointer: Value<'a>, wanted: Type<'a>) -> Option<Value<'a>> {
    let module = builder.module();
    let layout = module.layout();
    let zero = builder.context().const_i32(0);
    let address = scaled_address(pointer, layout);
    let base = address.base;
    let is_aligned = View::of(module, pointer).is_some_and(|view| view.is_exact);
    let root =
        type_behind(base).filter(|root| root.member_count() > 0 && base.callee().is_none_or(|_| !root.is_vector()));
    let is_single = pointer.operand(0) == base && pointer.operands().skip(1).all(|index| index.ty() == zero.ty());
    if let Some(root) = root {
        if is_single && pointer.gep_source_type() == root {
            return None;
        }
        let is_whole = |leaf: Type| {
            is_aligned
                || pointer
                    .users()
                    .all(|user| accessed(user).is_some() && u64::from(user.alignment()) >= layout.size_of(leaf))
        };
        if let Some((path, _)) =
            find_path(layout, root, address.clone(), |part| part == wanted).filter(|&(_, leaf)| is_whole(leaf))
        {
            let indices: Vec<Value> = [zero].into_iter().chain(path.iter().map(|index| builder.index(index))).collect();
            return Some(builder.gep(root, base, &indices));
        }
    }
    // Without a type that says more, the memory is an array of what is accessed.
    let units = [wanted.scalar(), builder.context().i32()]
        .into_iter()
        .filter(|unit| unit.bits() >= 16 && unit.bits().is_power_of_two());
    let unit = units.into_iter().find(|&unit| {
        let view = View::as_array_of(module, pointer, unit);
        view.is_exact && view.offset == 0 && address.offset % layout.size_of(unit) as i64 == 0
    })?;
    let is_typed = is_single && pointer.gep_source_type() == unit;
    (!is_typed).then(|| builder.element(unit, base, builder.distance(&address, layout.size_of(unit) as i64)))
}

//! `legalize-vectors`: no bitcast regroups the bits of a vector into another number of components.
//!
//! InstCombine makes such casts of shifts and truncations of components. The scalarizer keeps them, and does not run
//! from shader model 6.9, so every compile turns them back. A mask of bools as one integer is left to
//! `legalize-integers`.

use crate::ffi::{Builder, Change, Function, Opcode, Value};
use crate::ir::vocabulary::lane_count;
use crate::passes::{Result, Scope};

pub fn run(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    if !target.exports {
        return Ok(Change::None);
    }
    let casts: Vec<Value> = function.instructions().filter(|&it| it.is(Opcode::BitCast) && regroups(it)).collect();
    for &cast in &casts {
        let builder = &Builder::before(cast);
        let ty = cast.ty();
        for user in Vec::from_iter(cast.users().filter(|user| user.is(Opcode::ExtractElement))) {
            if let Some(index) = user.operand(1).as_int().filter(|&index| index < ty.member_count()) {
                user.replace_with(regrouped(builder, cast, index as u32));
            }
        }
        if cast.is_used() {
            let lanes: Vec<_> = (0..lane_count(ty)).map(|index| regrouped(builder, cast, index)).collect();
            cast.replace_uses(if ty.is_vector() { builder.vector(&lanes) } else { lanes[0] });
        }
    }
    Ok(Change::Instructions.when(!casts.is_empty() && function.erase_dead_instructions()))
}

fn regroups(cast: Value) -> bool {
    let from = cast.operand(0).ty();
    let to = cast.ty();
    let is_mask =
        [(from, to), (to, from)].iter().any(|(bools, other)| bools.scalar().bits() == 1 && !other.is_vector());
    from.member_count() != to.member_count() && !is_mask
}

/// One component of a cast's result, from the components of its operand that hold its bits.
fn regrouped<'a>(builder: &Builder<'a>, cast: Value<'a>, index: u32) -> Value<'a> {
    let source = cast.operand(0);
    let ty = cast.ty().scalar();
    let context = builder.context();
    let size = source.ty().scalar().bits();
    let bits = ty.bits();
    let start = index * bits;
    let parts = (start / size..(start + bits).div_ceil(size)).map(|lane| {
        let part = builder.bitcast(component(builder, source, lane), context.int(size));
        let lowered = builder.shift_by(Opcode::LShr, part, start.saturating_sub(lane * size));
        builder.shift_by(
            Opcode::Shl,
            builder.resize(lowered, context.int(bits), false),
            (lane * size).saturating_sub(start),
        )
    });
    builder.bitcast(parts.fold(context.int(bits).zero(), |all, part| builder.merge(all, part)), ty)
}

/// A scalar is its own only component. One that nothing has set is zero.
fn component<'a>(builder: &Builder<'a>, value: Value<'a>, index: u32) -> Value<'a> {
    if !value.ty().is_vector() {
        return value;
    }
    let lane = builder.extract_element(value, builder.context().const_i32(index));
    let known = lane.is_instruction().then(|| lane.simplified()).flatten().unwrap_or(lane);
    if known.is_undef() { known.ty().zero() } else { known }
}

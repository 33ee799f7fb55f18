//! `define-unset` and `check-unset`: a variable that was never set is an error where DXC refuses it, and zero elsewhere.
//!
//! To DXC such a value is `undef`. Some instructions fold it away and some pass it on, and the validator refuses it in
//! the rest. A phi may hold it, so a variable that is set on any path is never reported.

use dxil::op::{Op, Role};
use rustc_hash::FxHashMap;

use crate::ffi::{Analyses, Builder, Change, Function, Opcode, Value};
use crate::ir::dependence::is_computed_at_run_time;
use crate::ir::vocabulary::Marker;
use crate::passes::optimize::is_surely_unrolled;
use crate::passes::{Failure, Result, Scope};

/// What a value that comes of an unset one is to DXC.
#[derive(Clone, Copy, PartialEq)]
enum Taint {
    Undefined,
    /// A constant expression such as `undef * 2.0`, or a comparison. Only more arithmetic refuses it.
    Derived,
}

/// Among the operands of `RawBufferStore`.
const SECOND_STORED_VALUE: u32 = 4;

type Tainted<'a> = FxHashMap<Value<'a>, Taint>;

/// Guarantees that the only users of an `Unset` marker are those that must not remain.
pub fn define<'a>(function: Function<'a>, scope: Scope<'a>) -> Result<Change> {
    let markers = function.markers(Marker::Unset);
    markers.iter().for_each(|&marker| define_one(*marker, scope));
    Ok(Change::Instructions.when(!markers.is_empty()))
}

/// Replaces a marker by zero, and gives each instruction that refuses what comes of it a marker of its own.
pub(super) fn define_one<'a>(marker: Value<'a>, scope: Scope<'a>) {
    let (order, tainted) = spread(marker);
    let mut refused = Vec::new();
    let mut branches = Vec::new();
    for value in order {
        for user in value.users().filter(|user| !tainted.contains_key(user)) {
            let positions = (0..).zip(user.operands()).filter(|&(_, operand)| operand == value);
            let mut refusing = positions.filter(|&(position, _)| refuses(user, position, &tainted, scope));
            refused.extend(refusing.next().map(|(position, _)| (user, position)));
            refused.extend(unrolled_sum(user, scope));
            branches.extend(user.is(Opcode::Br).then_some(user));
        }
    }
    marker.replace_with(marker.ty().zero());
    for (user, position) in refused {
        user.set_operand(position, Builder::before(user).unset(user.operand(position).ty()));
    }
    branches.into_iter().for_each(|branch| take_only_exit(branch, scope.analyses));
}

/// The marker and the instructions that pass it on, in a fixed order, and what each is.
fn spread(marker: Value<'_>) -> (Vec<Value<'_>>, Tainted<'_>) {
    let mut order = vec![marker];
    let mut tainted = Tainted::from_iter([(marker, Taint::Undefined)]);
    let mut next = 0;
    while let Some(&value) = order.get(next) {
        for user in value.users() {
            if let Some(taint) = passes_on(user, tainted[&value], &tainted).filter(|_| !tainted.contains_key(&user)) {
                tainted.insert(user, taint);
                order.push(user);
            }
        }
        next += 1;
    }
    (order, tainted)
}

fn passes_on(user: Value, taint: Taint, tainted: &Tainted) -> Option<Taint> {
    use Opcode::*;
    let is_known = |operand: Value| {
        operand.is_constant() || tainted.contains_key(&operand) || operand.marker() == Some(Marker::Unset)
    };
    let has_known_operands = || user.operands().all(is_known);
    let is_odd = |operand: Value| operand.as_int().is_some_and(|factor| factor % 2 == 1);
    let opcode = match user.marker() {
        Some(Marker::Guarded(opcode)) => opcode,
        _ => user.opcode()?,
    };
    match opcode {
        FAdd | FSub | FMul | FNeg | ICmp | FCmp if has_known_operands() => Some(Taint::Derived),
        Xor if has_known_operands() && taint == Taint::Derived => Some(taint),
        FPExt | FPTrunc => Some(taint),
        _ if taint == Taint::Derived => None,
        Add | Sub | Xor if user.operand(0) != user.operand(1) => Some(taint),
        Mul if user.operands().any(is_odd) => Some(taint),
        FDiv | FRem | Trunc | BitCast | FPToUI | FPToSI => Some(taint),
        _ => None,
    }
}

fn refuses(user: Value, position: u32, tainted: &Tainted, Scope { target, .. }: Scope) -> bool {
    let is_undefined = tainted[&user.operand(position)] == Taint::Undefined;
    match (user.opcode(), user.operation()) {
        (Some(Opcode::FAdd | Opcode::FSub | Opcode::FMul), _) => !may_cancel(user, tainted),
        (Some(Opcode::Ret), _) => is_undefined,
        // From shader model 6.9 DXC stores a vector whole, and the validator does not look at its components.
        (_, Some(Op::RawBufferStore)) if target.vectors && !user.operand(SECOND_STORED_VALUE).is_undef() => false,
        (_, Some(op)) => match op.roles().get(position as usize) {
            Some(Role::StoredValue) => {
                is_undefined && matches!(op, Op::BufferStore | Op::RawBufferStore | Op::TextureStore)
            }
            Some(Role::Coordinate) => is_undefined,
            _ => false,
        },
        _ => false,
    }
}

/// Whether a sum is one of two that may take the unset value in and out again, as in `lerp(unset, x, 1)`. DXC
/// regroups them, and then nothing is left to refuse.
fn may_cancel(sum: Value, tainted: &Tainted) -> bool {
    let is_scaling = |value: &Value| value.is(Opcode::FMul) && value.operands().any(Value::is_constant);
    let takes_unset = |value: &Value| value.operands().any(|operand| tainted.contains_key(&operand));
    let is_sum = |value: &Value| value.is(Opcode::FAdd) || value.is(Opcode::FSub);
    let is_opposite = |other: &Value| is_sum(other) && takes_unset(other) && other.opcode() != sum.opcode();
    let earlier = sum.operands().chain(sum.operands().filter(is_scaling).flat_map(Value::operands));
    let later = sum.users().chain(sum.users().filter(is_scaling).flat_map(Value::users));
    is_sum(&sum) && earlier.chain(later).any(|other| is_opposite(&other))
}

/// For the phi of `sum += x` in a loop that is so short that DXC unrolls it: the addition, and the phi's place in it.
fn unrolled_sum<'a>(phi: Value<'a>, Scope { target, analyses, .. }: Scope<'a>) -> Option<(Value<'a>, u32)> {
    let header = phi.is(Opcode::Phi).then(|| phi.block())?;
    let is_addition = |value: &Value| value.is(Opcode::FAdd) && value.operand(0) == phi;
    let addition = phi.operands().find(is_addition).filter(|_| phi.operand_count() == 2)?;
    let is_unrolled = || analyses.loop_at(header).is_some_and(|it| is_surely_unrolled(it, analyses));
    (target.optimizes && !target.vectors && is_computed_at_run_time(addition.operand(1)) && is_unrolled())
        .then_some((addition, 0))
}

/// Leaves a loop whose only way out depends on nothing but an unset value. As zero, that might keep it from ending.
fn take_only_exit(branch: Value, analyses: Analyses) {
    let Some(innermost) = analyses.loops_around(branch.block()).next() else { return };
    let is_outside = |block| !innermost.contains(block);
    let mut exits = innermost.blocks().into_iter().filter(|block| block.successors().any(is_outside));
    if (exits.next(), exits.next()) == (Some(branch.block()), None) {
        branch.set_condition(branch.context().const_bool(is_outside(branch.successor(0))));
    }
}

/// Runs when no more code will turn out to be dead. Leaves no `Unset` or `PastTheEnd` marker.
pub fn check(function: Function, _: Scope) -> Result<Change> {
    let past_the_end = function.markers(Marker::PastTheEnd);
    if let Some(&marker) = past_the_end.iter().find(|marker| marker.is_used()) {
        return Err(Failure::rejected(*marker, "this index is out of bounds for a vector in a constant buffer"));
    }
    let unset = function.markers(Marker::Unset);
    if let Some(user) = unset.iter().flat_map(|marker| marker.users()).min_by_key(|user| user.location()) {
        return Err(Failure::rejected(
            user,
            "this uses a value that was never set, or that lies past the end of a variable",
        ));
    }
    unset.iter().chain(&past_the_end).for_each(|marker| marker.erase());
    Ok(Change::Instructions.when(!unset.is_empty() || !past_the_end.is_empty()))
}

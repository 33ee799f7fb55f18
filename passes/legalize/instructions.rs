//! `legalize-instructions`: removes the instructions, flags and constants that LLVM 3.7 or the validator do not know.
//!
//! None of LLVM's passes may follow. Guarantees no `freeze`, `fneg` or `poison`, no flag that makes poison, vector
//! indices of 32 bits, `undef` only where the validator allows it, and `unreachable` only after a call that does not
//! return.

use crate::ffi::{Attribute, Builder, Change, Function, Opcode, Value, ValueKind};
use crate::ir::graph::Graph;
use crate::passes::{Result, Scope};

pub fn run(function: Function, scope: Scope) -> Result<Change> {
    let flow = remove_dead_ends(function, scope.graph());
    let builder = Builder::new(function.context());
    let mut changed = false;
    for instruction in function.instructions() {
        changed |= define_operands(instruction) | instruction.drop_poison_flags();
        let Some(
            opcode @ (Opcode::Freeze | Opcode::FNeg | Opcode::ExtractElement | Opcode::InsertElement | Opcode::Select),
        ) = instruction.opcode()
        else {
            continue;
        };
        builder.take_place_of(instruction);
        let first = instruction.operand(0);
        let last = instruction.operand_count() - 1;
        match opcode {
            Opcode::Freeze => instruction.replace_with(first),
            Opcode::FNeg => instruction.replace_with(builder.fsub(first.ty().const_float(-0.0), first)),
            // LLVM keeps these as selects so as to stop poison, which DXIL does not have.
            Opcode::Select if first.ty() != instruction.ty() => continue,
            Opcode::Select if instruction.operand(2).is_zero() => {
                instruction.replace_with(builder.and(first, instruction.operand(1)))
            }
            Opcode::Select if instruction.operand(1) == first.ty().all_ones() => {
                instruction.replace_with(builder.or(first, instruction.operand(2)))
            }
            Opcode::Select => continue,
            _ if instruction.operand(last).ty().bits() == 32 => continue,
            _ => {
                let index = instruction.operand(last);
                let narrow = if index.ty().bits() < 32 {
                    builder.resize(index, builder.context().i32(), false)
                } else {
                    builder.narrow_index(index)
                };
                instruction.set_operand(last, narrow);
                index.erase_if_dead();
            }
        }
        changed = true;
    }
    Ok(Change::Flow.when(flow).max(Change::Instructions.when(changed)))
}

/// Any value may stand for `undef` and `poison`, so zero does where they are not allowed.
fn define_operands(instruction: Value) -> bool {
    use Opcode::*;
    let allows_undef =
        matches!(instruction.opcode(), Some(Phi | Store | Call | InsertElement | InsertValue | ShuffleVector));
    let mut changed = false;
    for (index, operand) in (0..).zip(instruction.operands()) {
        let new = match operand.kind() {
            ValueKind::Poison if allows_undef => operand.ty().undef(),
            ValueKind::Undef if allows_undef => continue,
            ValueKind::Poison | ValueKind::Undef | ValueKind::Aggregate => defined(operand),
            _ => continue,
        };
        instruction.set_operand(index, new);
        changed |= new != operand;
    }
    changed
}

fn defined(constant: Value<'_>) -> Value<'_> {
    if constant.kind() != ValueKind::Aggregate {
        return if constant.is_undef() { constant.ty().zero() } else { constant };
    }
    let members = (0..constant.ty().member_count() as u32).filter_map(|index| constant.member(index)).map(defined);
    constant.ty().const_aggregate(&members.collect::<Vec<_>>())
}

/// Whether this is an `unreachable` that follows no call which never returns.
pub fn is_dead_end(last: Value) -> bool {
    let never_returns = |call: Value| {
        call.callee()
            .is_some_and(|callee| callee.has_attribute(Attribute::NoReturn) && !callee.name().starts_with("llvm."))
    };
    last.is(Opcode::Unreachable) && !last.previous().is_some_and(never_returns)
}

/// A covered switch gets one of its cases as the default, and any other way to `unreachable` returns.
fn remove_dead_ends(function: Function, graph: &Graph) -> bool {
    let ends = graph.blocks.iter().zip(graph.successors.iter()).filter(|(_, ways)| ways.is_empty());
    let dead_ends: Vec<Value> = ends.filter_map(|(end, _)| end.terminator()).filter(|&it| is_dead_end(it)).collect();
    for &last in &dead_ends {
        let block = last.block();
        let switches =
            block.predecessors().filter_map(|earlier| earlier.terminator()).filter(|it| it.is(Opcode::Switch));
        for switch in switches.filter(|_| last.previous().is_none()).collect::<Vec<_>>() {
            if let Some((index, (_, case))) = (0..).zip(switch.cases()).last().filter(|_| switch.successor(0) == block)
            {
                switch.set_successor(0, case);
                switch.remove_case(index);
            }
        }
        let result = function.ty().result();
        Builder::before(last).ret((!result.is_void()).then(|| result.zero()));
        last.erase();
    }
    let has_work = graph.has_unreachable_blocks || !dead_ends.is_empty();
    if has_work {
        function.remove_unreachable_blocks();
    }
    has_work
}

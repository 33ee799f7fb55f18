//! `fold-operations`: folds DXIL operations and markers, and the fast math that LLVM's flags cannot allow without
//! turning infinities into poison.

use dxil::op::{Effect, Op};
use smallvec::SmallVec;

use crate::ffi::{Builder, Change, Function, Opcode, Value};
use crate::passes::vocabulary::{Callee, fold_marker, fold_operation};
use crate::passes::{Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let builder = Builder::new(function.context());
    let mut changed = false;
    for instruction in function.instructions() {
        if is_idle(instruction) {
            instruction.erase();
            changed = true;
        } else if let Some(simpler) = fold(&builder, instruction) {
            instruction.replace_with(simpler);
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

/// Whether an operation that LLVM takes to have an effect has none.
fn is_idle(call: Value) -> bool {
    !call.is_used()
        && match call.operation() {
            Some(Op::Discard) => call.operand(0).is_zero(),
            Some(Op::AllocateRayQuery | Op::AllocateRayQuery2) => true,
            // A coherent load has an effect only so that it stays in its loop.
            Some(op) => op.effect() == Effect::ReadOnly,
            _ => false,
        }
}

fn fold(builder: &Builder, instruction: Value) -> Option<Value> {
    match instruction.opcode()? {
        Opcode::Call => fold_call(builder, instruction),
        Opcode::FSub if instruction.is_fast() && instruction.operand(0) == instruction.operand(1) => {
            Some(instruction.ty().zero())
        }
        Opcode::Load => fold_load(instruction),
        Opcode::FMul if instruction.is_fast() && instruction.operands().any(|factor| is(factor, 0.0)) => {
            Some(instruction.ty().zero())
        }
        Opcode::FDiv
            if instruction.is_fast() && is(instruction.operand(0), 0.0) && !instruction.operand(1).is_constant() =>
        {
            Some(instruction.ty().zero())
        }
        _ => instruction.simplified().filter(|simpler| !simpler.is_undef()),
    }
}

fn fold_load(load: Value) -> Option<Value> {
    let module = load.block().function().module();
    let address = load.operand(0).address(module.layout());
    let table = Some(address.base).filter(|base| base.is_read_only() && address.terms.is_empty())?;
    module
        .fold_load(table.initializer()?, load.ty(), address.offset)
        .map(|value| if value.is_undef() { load.ty().zero() } else { value })
}

fn is(value: Value, number: f64) -> bool {
    value.as_float() == Some(number) || value.as_int() == Some(number as u64)
}

fn fold_call(builder: &Builder, call: Value) -> Option<Value> {
    let callee = Callee::of(call.callee()?)?;
    let arguments: SmallVec<[Value; 16]> = call.arguments().collect();
    builder.take_place_of(call);
    match callee {
        Callee::Marker(marker) => fold_marker(builder, marker, call.ty(), &arguments),
        Callee::Operation(op) => {
            fold_operation(op, call.ty(), &arguments).or_else(|| simplify(builder, call, op, &arguments))
        }
    }
}

/// What an operation comes to when only some of its operands are known.
fn simplify(builder: &Builder, call: Value, op: Op, arguments: &[Value]) -> Option<Value> {
    match (op, arguments) {
        (Op::FMad, &[a, b, c]) if call.is_fast() => multiply_add(builder, [Opcode::FMul, Opcode::FAdd], [a, b, c]),
        (Op::IMad | Op::UMad, &[a, b, c]) => multiply_add(builder, [Opcode::Mul, Opcode::Add], [a, b, c]),
        (Op::FMax | Op::FMin | Op::IMax | Op::IMin | Op::UMax | Op::UMin, &[a, b]) if a == b => Some(a),
        (Op::UMax, &[a, b]) if a.is_zero() || b.is_zero() => Some(if a.is_zero() { b } else { a }),
        (Op::Saturate | Op::FAbs, &[a]) if [Some(op), Some(Op::Saturate)].contains(&a.operation()) => Some(a),
        _ => None,
    }
}

fn multiply_add(builder: &Builder, [multiply, add]: [Opcode; 2], [a, b, c]: [Value; 3]) -> Option<Value> {
    if is(a, 0.0) || is(b, 0.0) {
        Some(c)
    } else if is(a, 1.0) || is(b, 1.0) {
        Some(builder.binary(add, if is(a, 1.0) { b } else { a }, c))
    } else {
        is(c, 0.0).then(|| builder.binary(multiply, a, b))
    }
}

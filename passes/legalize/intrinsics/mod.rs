//! `legalize-intrinsics`: LLVM's intrinsics become plain instructions, or DXIL operations.
//!
//! Guarantees that no `llvm.*` call is left, apart from the memory intrinsics. Where no export follows, those that
//! LLVM 3.7 already had stay too. An expansion may use any width, so `legalize-integers` comes after.

mod floats;
mod integers;

use dxil::Op;

use crate::ffi::{Builder, Change, FloatPredicate as F, Function, IntPredicate as I, Opcode, Value};
use crate::ir::storage::Transfer;
use crate::passes::{Failure, Result, Scope, Target};

/// A call of an intrinsic, with a builder before it.
#[derive(Clone, Copy)]
struct Call<'a> {
    builder: &'a Builder<'a>,
    value: Value<'a>,
    target: Target,
}

impl<'a> Call<'a> {
    fn arguments<const N: usize>(self) -> [Value<'a>; N] {
        std::array::from_fn(|index| self.value.operand(index as u32))
    }

    /// The DXIL operation on `arguments`, if export follows and it has this overload.
    fn operation(self, op: Op, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let (ty, is_vector) = (arguments[0].ty().scalar(), arguments[0].ty().is_vector());
        let letter = match (ty.is_float(), ty.bits()) {
            _ if is_vector && !self.target.vectors || self.target.lacks(ty) => return None,
            (true, 16) => 'h',
            (true, 32) => 'f',
            (true, _) => 'd',
            (_, 16) => 'w',
            (_, 32) => 'i',
            (_, 64) => 'l',
            _ => return None,
        };
        let letters = op.overloads().split('<').nth(is_vector.into())?;
        (self.target.exports && letters.contains(letter)).then(|| self.builder.dx_math(op, arguments))
    }
}

enum Rule {
    /// A hint to LLVM.
    Drop,
    /// Gives its first argument.
    Same,
    Expand(fn(Call) -> Value),
    /// One that LLVM 3.7 had, and the operation that does the same.
    Old(Option<Op>),
}

use Rule::{Drop, Expand, Old, Same};

/// By the name between `llvm.` and the overloads.
const RULES: &[(&str, Rule)] = &[
    ("assume", Drop),
    ("donothing", Drop),
    ("experimental.noalias.scope.decl", Drop),
    ("fake.use", Drop),
    ("lifetime.end", Drop),
    ("lifetime.start", Drop),
    ("sideeffect", Drop),
    ("arithmetic.fence", Same),
    ("canonicalize", Same),
    ("expect", Same),
    ("expect.with.probability", Same),
    ("ssa.copy", Same),
    ("abs", Expand(integers::absolute)),
    ("smax", Expand(|call| integers::extreme(call, I::Sgt, call.arguments()))),
    ("smin", Expand(|call| integers::extreme(call, I::Slt, call.arguments()))),
    ("umax", Expand(|call| integers::extreme(call, I::Ugt, call.arguments()))),
    ("umin", Expand(|call| integers::extreme(call, I::Ult, call.arguments()))),
    ("scmp", Expand(|call| integers::three_way(call, I::Sgt))),
    ("ucmp", Expand(|call| integers::three_way(call, I::Ugt))),
    ("fshl", Expand(|call| integers::funnel(call, Opcode::Shl))),
    ("fshr", Expand(|call| integers::funnel(call, Opcode::LShr))),
    ("bswap", Expand(|call| integers::reverse(call, 8))),
    ("bitreverse", Expand(integers::reverse_bits)),
    ("ctpop", Expand(|call| integers::count_ones(call, call.value.operand(0)))),
    ("ctlz", Expand(integers::leading_zeros)),
    ("cttz", Expand(integers::trailing_zeros)),
    ("sadd.with.overflow", Expand(|call| integers::checked(call, Opcode::Add, true))),
    ("uadd.with.overflow", Expand(|call| integers::checked(call, Opcode::Add, false))),
    ("ssub.with.overflow", Expand(|call| integers::checked(call, Opcode::Sub, true))),
    ("usub.with.overflow", Expand(|call| integers::checked(call, Opcode::Sub, false))),
    ("smul.with.overflow", Expand(|call| integers::checked(call, Opcode::Mul, true))),
    ("umul.with.overflow", Expand(|call| integers::checked(call, Opcode::Mul, false))),
    ("sadd.sat", Expand(|call| integers::saturated(call, Opcode::Add, true))),
    ("uadd.sat", Expand(|call| integers::saturated(call, Opcode::Add, false))),
    ("ssub.sat", Expand(|call| integers::saturated(call, Opcode::Sub, true))),
    ("usub.sat", Expand(|call| integers::saturated(call, Opcode::Sub, false))),
    ("sshl.sat", Expand(|call| integers::saturated(call, Opcode::Shl, true))),
    ("ushl.sat", Expand(|call| integers::saturated(call, Opcode::Shl, false))),
    ("vector.reduce.add", Expand(|call| reduce(call, |a, b| call.builder.add(a, b)))),
    ("vector.reduce.mul", Expand(|call| reduce(call, |a, b| call.builder.mul(a, b)))),
    ("vector.reduce.and", Expand(|call| reduce(call, |a, b| call.builder.and(a, b)))),
    ("vector.reduce.or", Expand(|call| reduce(call, |a, b| call.builder.or(a, b)))),
    ("vector.reduce.xor", Expand(|call| reduce(call, |a, b| call.builder.xor(a, b)))),
    ("vector.reduce.smax", Expand(|call| reduce(call, |a, b| integers::extreme(call, I::Sgt, [a, b])))),
    ("vector.reduce.smin", Expand(|call| reduce(call, |a, b| integers::extreme(call, I::Slt, [a, b])))),
    ("vector.reduce.umax", Expand(|call| reduce(call, |a, b| integers::extreme(call, I::Ugt, [a, b])))),
    ("vector.reduce.umin", Expand(|call| reduce(call, |a, b| integers::extreme(call, I::Ult, [a, b])))),
    ("vector.reduce.fadd", Expand(|call| reduce(call, |a, b| call.builder.fadd(a, b)))),
    ("vector.reduce.fmul", Expand(|call| reduce(call, |a, b| call.builder.fmul(a, b)))),
    ("vector.reduce.fmax", Expand(|call| reduce(call, |a, b| floats::extreme_number(call, F::Ogt, [a, b])))),
    ("vector.reduce.fmin", Expand(|call| reduce(call, |a, b| floats::extreme_number(call, F::Olt, [a, b])))),
    ("maximumnum", Expand(|call| floats::extreme_number(call, F::Ogt, call.arguments()))),
    ("minimumnum", Expand(|call| floats::extreme_number(call, F::Olt, call.arguments()))),
    ("maximum", Expand(|call| floats::extreme(call, F::Ogt))),
    ("minimum", Expand(|call| floats::extreme(call, F::Olt))),
    ("copysign", Expand(floats::copy_sign)),
    ("is.fpclass", Expand(floats::is_class)),
    ("fmuladd", Expand(floats::multiply_add)),
    ("roundeven", Expand(floats::round_even)),
    ("fptosi.sat", Expand(|call| floats::saturated(call, true))),
    ("fptoui.sat", Expand(|call| floats::saturated(call, false))),
    ("ceil", Old(Some(Op::Round_pi))),
    ("cos", Old(Some(Op::Cos))),
    ("exp", Old(None)),
    ("exp2", Old(Some(Op::Exp))),
    ("fabs", Old(Some(Op::FAbs))),
    ("floor", Old(Some(Op::Round_ni))),
    ("fma", Old(Some(Op::Fma))),
    ("log", Old(None)),
    ("log10", Old(None)),
    ("log2", Old(Some(Op::Log))),
    ("maxnum", Old(Some(Op::FMax))),
    ("minnum", Old(Some(Op::FMin))),
    ("nearbyint", Old(Some(Op::Round_ne))),
    ("pow", Old(None)),
    ("powi", Old(None)),
    ("rint", Old(Some(Op::Round_ne))),
    ("round", Old(None)),
    ("sin", Old(Some(Op::Sin))),
    ("sqrt", Old(Some(Op::Sqrt))),
    ("trunc", Old(Some(Op::Round_z))),
];

/// Whether calls of this are ours to replace. Clang's `llvm.dx.*` stand for DXIL's own operations.
fn is_intrinsic(function: Function) -> bool {
    function.name().strip_prefix("llvm.").is_some_and(|name| !name.starts_with("dx."))
}

pub fn run(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    if !function.module().functions().any(|callee| is_intrinsic(callee) && callee.as_value().is_used()) {
        return Ok(Change::None);
    }
    let is_due = |call: &Value| call.callee().is_some_and(is_intrinsic) && Transfer::of(*call).is_none();
    let mut changed = false;
    for call in function.instructions().filter(is_due).collect::<Vec<_>>() {
        changed |= expand(call, target)?;
    }
    Ok(Change::Instructions.when(changed))
}

/// Replaces a call of an intrinsic, unless it may stay.
pub fn expand(value: Value, target: Target) -> Result<bool> {
    let unknown = || Failure::illegal(value, "DXIL has nothing that this call could become");
    let callee = value.callee().filter(|&callee| is_intrinsic(callee));
    let callee = callee.ok_or_else(|| Failure::illegal(value, "a function's signature has a width that DXIL lacks"))?;
    let name = &callee.name()["llvm.".len()..];
    let matching = RULES
        .iter()
        .filter(|(stem, _)| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')));
    let call = Call { builder: &Builder::before(value), value, target };
    match matching.max_by_key(|(stem, _)| stem.len()).ok_or_else(unknown)?.1 {
        Drop => value.erase(),
        Same => value.replace_with(value.operand(0)),
        Expand(expansion) => value.replace_with(expansion(call)),
        Old(_) if !target.exports => return Ok(false),
        Old(op) => value.replace_with(
            op.and_then(|op| call.operation(op, &Vec::from_iter(value.expect_call().arguments())))
                .ok_or_else(unknown)?,
        ),
    }
    Ok(true)
}

/// Combines the lanes of a reduction's arguments from the first to the last.
fn reduce<'a>(call: Call<'a>, combine: impl Fn(Value<'a>, Value<'a>) -> Value<'a>) -> Value<'a> {
    call.value
        .expect_call()
        .arguments()
        .flat_map(|argument| call.builder.lanes(argument))
        .reduce(combine)
        .expect("a vector has lanes")
}

//! `legalize-intrinsics`: LLVM's intrinsics become plain instructions, or DXIL operations.
//!
//! Guarantees that no `llvm.*` call is left, apart from the memory intrinsics. Where no export follows, the
//! functions of the C library stay too. An expansion may use any width, so `legalize-integers` comes after.

mod floats;
mod formulas;
mod integers;

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use dxil::Op;

use crate::ffi::{Builder, Change, FloatPredicate as F, Function, IntPredicate as I, Opcode, Value};
use crate::ir::storage::Transfer;
use crate::ir::vocabulary::has_overload;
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
        let ty = arguments[0].ty();
        let is_legal = (self.target.vectors || !ty.is_vector()) && !self.target.lacks(ty.scalar());
        let is_number = ty.scalar().bits() > 1;
        (self.target.exports && is_legal && is_number && has_overload(op, ty))
            .then(|| self.builder.dx_math(op, arguments))
    }
}

enum Rule {
    /// A hint to LLVM.
    Drop,
    /// Gives its first argument.
    Same,
    Expand(fn(Call) -> Value),
    /// A function of the C library, which stays where no export follows, and the operation that does the same.
    Math(Op),
    /// The same where it takes several operations. The expansion gets scalars.
    Formula(for<'a> fn(Call<'a>, &[Value<'a>]) -> Option<Value<'a>>),
}

use Rule::{Drop, Expand, Formula, Math, Same};

/// By the name between `llvm.` and the overloads.
const RULES: &[(&str, Rule)] = &[
    ("assume", Drop),
    ("donothing", Drop),
    ("experimental.noalias.scope.decl", Drop),
    ("fake.use", Drop),
    ("lifetime.end", Drop),
    ("lifetime.start", Drop),
    ("sideeffect", Drop),
    // A shader cannot trap. It ends at the `unreachable` that follows.
    ("trap", Drop),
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
    ("acos", Math(Op::Acos)),
    ("asin", Math(Op::Asin)),
    ("atan", Math(Op::Atan)),
    ("ceil", Math(Op::Round_pi)),
    ("cos", Math(Op::Cos)),
    ("cosh", Math(Op::Hcos)),
    ("exp2", Math(Op::Exp)),
    ("fabs", Math(Op::FAbs)),
    ("floor", Math(Op::Round_ni)),
    ("log2", Math(Op::Log)),
    ("maxnum", Math(Op::FMax)),
    ("minnum", Math(Op::FMin)),
    ("nearbyint", Math(Op::Round_ne)),
    ("rint", Math(Op::Round_ne)),
    ("sin", Math(Op::Sin)),
    ("sinh", Math(Op::Hsin)),
    ("sqrt", Math(Op::Sqrt)),
    ("tan", Math(Op::Tan)),
    ("tanh", Math(Op::Htan)),
    ("trunc", Math(Op::Round_z)),
    ("atan2", Formula(formulas::atan2)),
    ("exp", Formula(|call, x| formulas::exponential(call, x[0], LOG2_E))),
    ("exp10", Formula(|call, x| formulas::exponential(call, x[0], LOG2_10))),
    ("fma", Formula(formulas::fused_multiply_add)),
    ("ldexp", Formula(formulas::times_power_of_two)),
    ("log", Formula(|call, x| formulas::logarithm(call, x[0], LN_2))),
    ("log10", Formula(|call, x| formulas::logarithm(call, x[0], LOG10_2))),
    ("pow", Formula(formulas::power)),
    ("powi", Formula(formulas::whole_power)),
    ("round", Formula(formulas::round)),
];

/// Whether calls of this are ours to replace. Clang's `llvm.dx.*` stand for DXIL's own operations.
fn is_intrinsic(function: Function) -> bool {
    function.name().strip_prefix("llvm.").is_some_and(|name| !name.starts_with("dx."))
}

pub fn run(function: Function, Scope { target, .. }: Scope) -> Result<Change> {
    if !function.possible_callees().into_iter().any(is_intrinsic) {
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
        Math(_) | Formula(_) if !target.exports => return Ok(false),
        Math(op) => {
            let whole = call.operation(op, &Vec::from_iter(value.expect_call().arguments()));
            value.replace_with(whole.or_else(|| each_lane(call, |x| call.operation(op, x))).ok_or_else(unknown)?);
        }
        Formula(formula) => value.replace_with(each_lane(call, |x| formula(call, x)).ok_or_else(unknown)?),
    }
    Ok(true)
}

/// Applies a function of scalars to each lane of a call's arguments. One that is a scalar serves every lane.
fn each_lane<'a>(call: Call<'a>, apply: impl Fn(&[Value<'a>]) -> Option<Value<'a>>) -> Option<Value<'a>> {
    let arguments: Vec<_> = call.value.expect_call().arguments().map(|whole| call.builder.lanes(whole)).collect();
    let at = |lane: usize| arguments.iter().map(|lanes| lanes[lane % lanes.len()]).collect::<Vec<_>>();
    let results: Vec<_> = (0..arguments[0].len()).map(|lane| apply(&at(lane))).collect::<Option<_>>()?;
    Some(if call.value.ty().is_vector() { call.builder.vector(&results) } else { results[0] })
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

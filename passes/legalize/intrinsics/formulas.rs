//! The functions of the C library that take several DXIL operations. Each is `None` for a type that those lack.

use std::f64::consts::{FRAC_PI_2, PI};

use dxil::Op;

use super::Call;
use crate::ffi::{FloatPredicate, IntPredicate, Opcode, Value};

/// The power of a base whose binary logarithm is `log2_of_base`.
pub fn exponential<'a>(call: Call<'a>, x: Value<'a>, log2_of_base: f64) -> Option<Value<'a>> {
    call.operation(Op::Exp, &[call.builder.fmul(x, x.ty().const_float(log2_of_base))])
}

/// The logarithm to a base in which that of 2 is `log_of_2`.
pub fn logarithm<'a>(call: Call<'a>, x: Value<'a>, log_of_2: f64) -> Option<Value<'a>> {
    Some(call.builder.fmul(call.operation(Op::Log, &[x])?, x.ty().const_float(log_of_2)))
}

/// As on every GPU, a negative base gives NaN.
pub fn power<'a>(call: Call<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let &[base, exponent] = arguments else { return None };
    call.operation(Op::Exp, &[call.builder.fmul(call.operation(Op::Log, &[base])?, exponent)])
}

/// LLVM makes this of repeated products too, so it holds for every base.
pub fn whole_power<'a>(call @ Call { builder, .. }: Call<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let &[base, exponent] = arguments else { return None };
    let ty = base.ty();
    let size = power(call, &[call.operation(Op::FAbs, &[base])?, builder.cast(Opcode::SIToFP, exponent, ty)])?;
    let is_odd = builder.icmp(IntPredicate::Ne, builder.mask(exponent, 1), exponent.ty().zero());
    let is_negative = builder.and(is_odd, builder.fcmp(FloatPredicate::Olt, base, ty.zero()));
    let signed = builder.select(is_negative, builder.fneg(size), size);
    Some(builder.select(builder.icmp(IntPredicate::Eq, exponent, exponent.ty().zero()), ty.const_float(1.0), signed))
}

pub fn times_power_of_two<'a>(call @ Call { builder, .. }: Call<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let &[x, exponent] = arguments else { return None };
    Some(builder.fmul(x, call.operation(Op::Exp, &[builder.cast(Opcode::SIToFP, exponent, x.ty())])?))
}

/// DXIL promises a single rounding only for doubles.
pub fn fused_multiply_add<'a>(call: Call<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    call.operation(Op::Fma, arguments).or_else(|| call.operation(Op::FMad, arguments))
}

/// What is halfway goes away from zero.
pub fn round<'a>(call @ Call { builder, .. }: Call<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let x = arguments[0];
    let whole = call.operation(Op::Round_z, &[x])?;
    let fraction = builder.fsub(x, whole);
    let step = call.operation(Op::Round_z, &[builder.fadd(fraction, fraction)])?;
    // An infinity has no fraction to compute.
    Some(builder.select(builder.fcmp(FloatPredicate::Oeq, x, whole), x, builder.fadd(whole, step)))
}

pub fn atan2<'a>(call @ Call { builder, .. }: Call<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let &[y, x] = arguments else { return None };
    let ty = y.ty();
    let is = |value, predicate| builder.fcmp(predicate, value, ty.zero());
    let is_below = is(y, FloatPredicate::Olt);
    let towards_y = |turn: f64| builder.select(is_below, ty.const_float(-turn), ty.const_float(turn));
    let angle = call.operation(Op::Atan, &[builder.binary(Opcode::FDiv, y, x)])?;
    let angle = builder.select(is(x, FloatPredicate::Olt), builder.fadd(angle, towards_y(PI)), angle);
    let on_axis = builder.select(is(y, FloatPredicate::Oeq), ty.zero(), towards_y(FRAC_PI_2));
    let is_on_axis = builder.and(is(x, FloatPredicate::Oeq), is(y, FloatPredicate::Ord));
    Some(builder.select(is_on_axis, on_axis, angle))
}

//! Derivatives, discarding, and helper lanes.

use dxil::{Op, Stage};
use hlsl::builtins::Derivative;
use hlsl::hir::BinaryOp;
use hlsl::types::Scalar;

use super::numbers::Numbers;
use crate::ffi::{Function, Value};
use crate::ir::vocabulary::Callee;
use crate::lower::builder::Builder;
use crate::lower::function_builder::FunctionBuilder;

pub fn derivative<'a>(b: &Builder<'a>, kind: Derivative, x: Value<'a>) -> Value<'a> {
    let of = |op, x| b.llvm.dx_math(op, &[x]);
    match kind {
        Derivative::CoarseX => of(Op::DerivCoarseX, x),
        Derivative::CoarseY => of(Op::DerivCoarseY, x),
        Derivative::FineX => of(Op::DerivFineX, x),
        Derivative::FineY => of(Op::DerivFineY, x),
        Derivative::Width => b.llvm.fadd(of(Op::FAbs, of(Op::DerivCoarseX, x)), of(Op::FAbs, of(Op::DerivCoarseY, x))),
    }
}

pub fn clip<'a>(b: &'a Builder<'a>, values: &[Value<'a>]) -> Option<Value<'a>> {
    let n = Numbers { b, scalar: Scalar::F32 };
    let any_negative = values.iter().fold(b.bool(false), |any, &x| b.or(any, n.is_negative(x)));
    (!any_negative.is_zero()).then(|| b.plain(Op::Discard, &[any_negative]))
}

pub fn is_helper_lane<'a>(cx: &FunctionBuilder<'a>) -> Value<'a> {
    let has_no_helpers = !matches!(cx.stage(), Stage::Pixel | Stage::Library);
    if has_no_helpers && !cx.model.at_least(Op::IsHelperLane.minor_model()) {
        return cx.b.bool(false);
    }
    cx.b.dx(Op::IsHelperLane, cx.b.context.i1(), &[])
}

/// Replaces `IsHelperLane` in a finished pixel shader whose model lacks it: a helper covers no sample, or has
/// discarded.
pub fn emulate_helper_lanes<'a>(cx: &FunctionBuilder<'a>, function: Function<'a>) {
    if cx.stage() != Stage::Pixel || cx.model.at_least(Op::IsHelperLane.minor_model()) {
        return;
    }
    let calls_of = |op: Op| function.calls_of(|callee| callee == Callee::Operation(op));
    let b = cx.b;
    let questions = calls_of(Op::IsHelperLane);
    if questions.is_empty() {
        return;
    }
    b.llvm.position_at_start(function.entry());
    let is_helper = b.llvm.alloca(b.memory_ty(Scalar::Bool));
    let coverage = b.dx(Op::Coverage, b.ty(Scalar::U32), &[]);
    b.store_value(is_helper, b.binary(BinaryOp::Equal, Scalar::U32, coverage, b.i32(0)), Scalar::Bool);
    for discard in calls_of(Op::Discard) {
        b.llvm.position_before(*discard);
        b.store_value(is_helper, b.or(b.load_scalar(is_helper, Scalar::Bool), discard.operand(0)), Scalar::Bool);
    }
    for question in questions {
        b.llvm.position_before(*question);
        question.replace_with(b.load_scalar(is_helper, Scalar::Bool));
    }
    b.llvm.position_at_end(function.entry());
}

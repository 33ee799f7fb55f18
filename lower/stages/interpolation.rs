//! `EvaluateAttribute…` and `GetAttributeAtVertex`, which read an input of a pixel shader in another way.
//!
//! The argument may have come through locals, arrays and calls, so the pass `evaluate-inputs` finds the input.

use dxil::Op;
use hlsl::builtins::StageOp;
use hlsl::interface::{Misuse, TRIANGLE_VERTICES};

use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::intrinsics::call::Call;
use crate::lower::place::{Place, Rvalue};
use crate::lower::value::Index;

pub fn evaluate<'a>(cx: &mut FunctionBuilder<'a>, op: StageOp, call: &Call<'_, 'a>) -> Result<Place<'a>> {
    let op = match op {
        StageOp::EvaluateAtSample => Op::EvalSampleIndex,
        StageOp::EvaluateCentroid => Op::EvalCentroid,
        StageOp::EvaluateSnapped => Op::EvalSnapped,
        _ => Op::AttributeAtVertex,
    };
    let b = cx.b;
    let inputs = cx.load(&call.arguments[0])?;
    let position = call.arguments.get(1).map(|position| cx.load(position)).transpose()?.unwrap_or_default();
    let vertex = (op == Op::AttributeAtVertex).then(|| Index::from(position[0]));
    if vertex.and_then(Index::as_fixed).is_some_and(|vertex| vertex >= TRIANGLE_VERTICES) {
        return Err(Error::unplaced(Misuse::VertexPastTriangle));
    }
    let values = inputs.iter().map(|&input| match vertex {
        // DXIL's vertex is a constant.
        Some(vertex) => vertex.choose(b, TRIANGLE_VERTICES, |i| b.llvm.evaluate_input(op, input, &[b.i32(i)])),
        None => b.llvm.evaluate_input(op, input, &position),
    });
    Ok(Place::of(Rvalue::Parts(values.collect()), call.result))
}

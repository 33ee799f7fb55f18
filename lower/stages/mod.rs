//! Entry points and library functions as the [interface](hlsl::interface) describes them, and the intrinsics that
//! reach their inputs and outputs.

mod entry;
mod exports;
mod function;
mod geometry;
mod interpolation;
mod mesh;
pub mod node;
mod ray;
mod shared_payload;
mod unwritten;
mod varying;

use hlsl::builtins::StageOp;

use super::error::Result;
use super::function_builder::FunctionBuilder;
use super::intrinsics::call::Call;
use super::place::{Place, Rvalue};
pub use exports::emit;
pub use function::call;

/// Lowers an intrinsic that reaches the entry point's inputs or outputs.
pub fn intrinsic<'a>(cx: &mut FunctionBuilder<'a>, op: StageOp, call: &Call<'_, 'a>) -> Result<Place<'a>> {
    let done = |result: Result<()>| result.map(|()| Place::of(Rvalue::void(), call.result));
    match op {
        StageOp::EvaluateAtSample
        | StageOp::EvaluateCentroid
        | StageOp::EvaluateSnapped
        | StageOp::AttributeAtVertex => interpolation::evaluate(cx, op, call),
        StageOp::StreamAppend | StageOp::RestartStrip => done(geometry::write_to_stream(cx, call)),
        StageOp::ControlPoint => control_point(cx, call),
        StageOp::SetMeshOutputCounts => done(mesh::set_output_counts(cx, call)),
        StageOp::DispatchMesh => done(mesh::dispatch(cx, call)),
        StageOp::Record
        | StageOp::NodeOutputElement
        | StageOp::RecordCount
        | StageOp::FinishedCrossGroupSharing
        | StageOp::OutputRecords { .. }
        | StageOp::IncrementOutputCount { .. }
        | StageOp::OutputIsValid
        | StageOp::OutputComplete
        | StageOp::RemainingRecursionLevels => node::intrinsic(cx, op, call),
    }
}

/// `[index]` on a patch.
fn control_point<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<Place<'a>> {
    let patch = call.object(cx);
    let control_point = cx.shader.as_ref().and_then(|shader| shader.function.control_point(patch.kind));
    let control_point = control_point.expect("the rules allow only a patch that is a parameter");
    Ok(varying::vertex(control_point, cx.load(&call.arguments[0])?[0]))
}

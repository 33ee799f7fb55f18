//! `EvaluateAttribute…` and `GetAttributeAtVertex`, which read an input of a pixel shader in another way.
//!
//! The argument may have come through locals and calls, so its value is followed back to the input's load.

use dxil::program::{Interpolation, SemanticKind};
use dxil::signature::SignaturePoint;
use dxil::{Op, Stage};
use hlsl::builtins::StageOp;

use super::{Codegen, Result};
use crate::codegen::intrinsics::Call;
use crate::codegen::place::Place;
use crate::codegen::value::{Index, Rvalue};
use crate::ffi::{Opcode, Value};
use crate::passes::vocabulary::Marker;

/// How many conversions and selections may lie between the input and the argument.
const LONGEST_WAY: u32 = 8;

pub fn evaluate(cx: &mut Codegen, op: StageOp, call: &Call) -> Result<Place> {
    if cx.stage.current() != Stage::Pixel {
        return Err(cx.error("only a pixel shader can evaluate its inputs"));
    }
    let op = match op {
        StageOp::EvaluateAtSample => Op::EvalSampleIndex,
        StageOp::EvaluateCentroid => Op::EvalCentroid,
        StageOp::EvaluateSnapped => Op::EvalSnapped,
        _ => Op::AttributeAtVertex,
    };
    let inputs = cx.load(&call.arguments[0])?;
    let position = call.arguments.get(1).map(|position| cx.load(position)).transpose()?.unwrap_or_default();
    let values = inputs.iter().map(|&input| redo(cx, input, op, &position, LONGEST_WAY)).collect::<Result<_>>()?;
    Ok(Place::of(Rvalue::Parts(values), call.result))
}

/// Computes `value` again, with `op` in place of the load of the input.
fn redo(cx: &Codegen, value: Value, op: Op, position: &[Value], steps: u32) -> Result<Value> {
    let b = cx.b;
    let operand = |index| redo(cx, value.operand(index), op, position, steps - 1);
    let converts = value
        .marker()
        .is_some_and(|marker| matches!(marker, Marker::Precise | Marker::Guarded(_)) && value.arguments().len() == 1)
        || [Opcode::FPExt, Opcode::FPTrunc, Opcode::SIToFP, Opcode::UIToFP, Opcode::ZExt, Opcode::SExt, Opcode::Trunc]
            .into_iter()
            .any(|opcode| value.is(opcode))
        || value.is(Opcode::ICmp) && value.operand(1).is_zero();
    if value.operation() == Some(Op::LoadInput) {
        reload(cx, value, op, position)
    } else if steps > 0 && value.is(Opcode::Select) {
        Ok(b.select(value.operand(0), operand(1)?, operand(2)?))
    } else if steps > 0 && converts {
        let (input, copy) = (operand(0)?, b.llvm.copy(value));
        copy.set_operand(0, input);
        Ok(copy)
    } else {
        Err(cx.error("the argument must be an input of the pixel shader, unchanged"))
    }
}

fn reload(cx: &Codegen, load: Value, op: Op, position: &[Value]) -> Result<Value> {
    let (b, id) = (cx.b, load.operand(0).as_int().expect("an element's ID is constant"));
    let element = &cx.stage.shader.interface.at(SignaturePoint::PixelIn)[id as usize].element;
    let (name, is_constant) = (&element.name, element.interpolation == Interpolation::Constant);
    let call = |position: &[Value]| {
        b.dx(op, load.ty(), &load.arguments().take(3).chain(position.iter().copied()).collect::<Vec<_>>())
    };
    match op {
        Op::AttributeAtVertex if !is_constant => {
            Err(cx.error(format!("`{name}` must be `nointerpolation` to be read at a vertex")))
        }
        Op::AttributeAtVertex if position[0].as_int().is_some_and(|vertex| vertex > 2) => {
            Err(cx.error("a triangle's vertex is 0, 1 or 2"))
        }
        Op::AttributeAtVertex => Ok(Index::from(position[0]).choose(b, 3, |i| call(&[b.context.const_i8(i as u8)]))),
        _ if is_constant => Err(cx.error(format!("`{name}` is not interpolated, so it cannot be evaluated"))),
        _ if element.kind == SemanticKind::Position => Err(cx.error("`SV_Position` cannot be evaluated")),
        _ => Ok(call(position)),
    }
}

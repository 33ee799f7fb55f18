//! The output streams of a geometry shader.

use dxil::Op;
use hlsl::types::TypeId;

use super::varying;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::intrinsics::call::Call;
use crate::lower::place::{Access, Place, Step, Storage};
use crate::lower::value::{Index, Parts};

/// A stream parameter, whose value is its number. It is passed by reference, so that the number stays constant.
struct StreamNumber(u32);

impl<'a> Storage<'a> for StreamNumber {
    fn load(&self, cx: &mut FunctionBuilder<'a>, _access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        Ok(Parts::from_slice(&[cx.b.i32(self.0)]))
    }

    fn is_passed_by_reference(&self, _path: &[Step]) -> bool {
        true
    }
}

pub fn stream<'a>(number: u32, ty: TypeId) -> Place<'a> {
    Place::in_storage(StreamNumber(number), ty)
}

/// `Append`, or without an argument `RestartStrip`.
pub fn write_to_stream<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<()> {
    let b = cx.b;
    let shader = cx.shader.as_ref().expect("the rules allow only a stream that is a parameter").function;
    let candidates: Vec<_> = shader.streams(cx.program, call.object(cx)).collect();
    let chosen = Index::from(cx.load(call.receiver())?[0]);
    let op = if call.arguments.is_empty() { Op::CutStream } else { Op::EmitStream };
    for &(number, vertex) in &candidates {
        let is_chosen = if candidates.len() == 1 { b.bool(true) } else { chosen.equals(b, number) };
        cx.when(is_chosen, |cx| {
            call.arguments.iter().try_for_each(|value| cx.copy(&varying::output(vertex), value))?;
            b.dx(op, b.context.void(), &[b.context.const_i8(number as u8)]);
            Ok(())
        })?;
    }
    Ok(())
}

//! Lowers built-in functions and methods to DXIL operations.
//!
//! Each call has passed the front end's [rules](hlsl::interface::Rules::check_intrinsic).

mod atomic;
pub mod barrier;
mod bits;
mod buffer;
pub mod call;
mod elementary;
mod geometry;
mod math;
mod numbers;
mod object;
mod pixel;
mod ray;
mod sample;
mod tessellation;
mod texture;
mod wave;
mod words;

pub use bits::join as join_words;
use dxil::Op;
use hlsl::builtins::Intrinsic;
use hlsl::types::Scalar;
pub use object::{construct_object, convert_object, unset_object};
pub use pixel::emulate_helper_lanes;

use super::error::Result;
use super::function_builder::FunctionBuilder;
use super::place::Place;
use super::stages;
use super::value::Parts;
use call::{Call, one};

pub fn call<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<Place<'a>> {
    let b = cx.b;
    let parts = match call.intrinsic {
        Intrinsic::Stage(op) => return stages::intrinsic(cx, op, call),
        Intrinsic::Texture(op) => return texture::lower(cx, call, op),
        Intrinsic::Buffer(op) => return buffer::lower(cx, call, op),
        Intrinsic::Barrier => return barrier::general(cx, call),
        Intrinsic::Math(function) => math::lower(cx, call, function)?,
        Intrinsic::Wave(op) => wave::lower(cx, call, op)?,
        Intrinsic::Ray(op) => ray::lower(cx, call, op)?,
        Intrinsic::Atomic(op) => nothing(atomic::lower(cx, call, op)?),
        Intrinsic::MemoryBarrier { device, group, syncs } => nothing(barrier::fixed(b, device, group, syncs)),
        Intrinsic::TessFactors(domain, inside) => nothing(tessellation::patch_factors(cx, call, domain, inside)?),
        Intrinsic::IsolineTessFactors => nothing(tessellation::isoline_factors(cx, call)?),
        Intrinsic::Derivative(kind) => {
            let inputs = call.inputs(cx)?;
            cx.each(call.result, &[&inputs[0]], |x| pixel::derivative(b, kind, x[0]))
        }
        Intrinsic::Clip => nothing(pixel::clip(b, &call.inputs(cx)?[0])),
        Intrinsic::IsHelperLane => one(pixel::is_helper_lane(cx)),
        Intrinsic::RenderTargetSampleCount => one(b.plain(Op::RenderTargetGetSampleCount, &[])),
        Intrinsic::RenderTargetSamplePosition => {
            b.members(b.plain(Op::RenderTargetGetSamplePosition, &call.inputs(cx)?[0]), 2)
        }
        Intrinsic::CheckAccessFullyMapped => {
            one(b.convert(call.inputs(cx)?[0][0], call.scalar_of_argument(cx, 0), Scalar::Bool))
        }
        Intrinsic::NonUniformResourceIndex => call.inputs(cx)?[0].iter().map(|&x| b.llvm.non_uniform(x)).collect(),
        Intrinsic::Heap => object::heap_entry(b, b.i32(0)),
        Intrinsic::HeapEntry => object::heap_entry(b, call.inputs(cx)?[0][0]),
        Intrinsic::Unsupported(name) => unreachable!("the rules refuse `{name}`"),
    };
    Ok(call.returns(parts))
}

/// The result of a function that has none.
fn nothing<'a, T>(_emitted: T) -> Parts<'a> {
    Parts::new()
}

//! Lowers built-in functions and methods to DXIL operations.
//!
//! Each call has passed the front end's [rules](hlsl::interface::Rules::check_intrinsic).

mod atomic;
mod barrier;
mod bits;
mod buffer;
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

pub use barrier::sync_group;
pub use bits::join as join_words;
use dxil::Op;
use hlsl::builtins::Intrinsic;
use hlsl::hir::{Direction, IntrinsicCall};
use hlsl::types::{Object, Scalar, TypeId};
pub use object::{construct_object, convert_object, unset_object};
pub use pixel::emulate_helper_lanes;

use super::builder::Builder;
use super::place::Place;
use super::value::{Parts, Rvalue};
use super::{Codegen, Result, stages};

use crate::ffi::Value;

/// A call whose arguments have been evaluated.
pub struct Call<'c, 'a> {
    pub intrinsic: Intrinsic,
    pub this: Option<Place<'a>>,
    pub arguments: Vec<Place<'a>>,
    pub result: TypeId,
    pub hir: &'c IntrinsicCall,
}

impl<'a> Call<'_, 'a> {
    /// The result, from its components.
    fn returns(&self, parts: impl IntoIterator<Item = Value<'a>>) -> Place<'a> {
        Place::of(Rvalue::Parts(parts.into_iter().collect()), self.result)
    }

    pub fn receiver(&self) -> &Place<'a> {
        self.this.as_ref().expect("a method has an object")
    }

    /// The type of a method's object.
    pub fn object(&self, cx: &Codegen) -> Object {
        cx.types.object(self.receiver().ty).expect("a built-in method belongs to an object")
    }

    fn arguments_passed(&self, direction: Direction) -> impl Iterator<Item = &Place<'a>> {
        let pairs = self.arguments.iter().zip(&self.hir.arguments);
        pairs.filter(move |(_, argument)| argument.direction == direction).map(|(place, _)| place)
    }

    /// The values of the `in` arguments, none of which may be a struct.
    fn inputs(&self, cx: &mut Codegen<'a>) -> Result<Vec<Parts<'a>>> {
        self.arguments_passed(Direction::In).map(|place| cx.load(place)).collect()
    }

    /// Deals out components to the `out` arguments, as far as the call has any.
    fn set_outputs(&self, cx: &mut Codegen<'a>, values: impl IntoIterator<Item = Value<'a>>) -> Result<()> {
        let mut values = values.into_iter();
        self.arguments_passed(Direction::Out).try_for_each(|place| {
            let parts: Parts = values.by_ref().take(cx.shape_of(place.ty).count() as usize).collect();
            cx.store(place, &parts)
        })
    }

    fn has_outputs(&self) -> bool {
        self.arguments_passed(Direction::Out).next().is_some()
    }

    /// Fills the `status` argument, if there is one, from the loads that make up the result.
    fn set_status(&self, cx: &mut Codegen<'a>, loads: &[Value<'a>]) -> Result<()> {
        if !self.has_outputs() {
            return Ok(());
        }
        // DXIL lets nothing but this operation see a status, so the variable gets the answer.
        let b = cx.b;
        let status = |load: Value<'a>| b.extract(load, load.ty().member_count() as u32 - 1);
        let mapped = loads.iter().map(|&load| b.llvm.dx_math(Op::CheckAccessFullyMapped, &[status(load)]));
        let all_mapped = mapped.fold(b.bool(true), |all, one| b.and(all, one));
        self.set_outputs(cx, [b.convert(all_mapped, Scalar::Bool, Scalar::U32)])
    }

    fn scalar_of_argument(&self, cx: &Codegen, index: usize) -> Scalar {
        cx.scalar_of(self.hir.arguments[index].ty)
    }
}

pub fn call<'a>(cx: &mut Codegen<'a>, call: &Call<'_, 'a>) -> Result<Place<'a>> {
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

fn one(value: Value<'_>) -> Parts<'_> {
    Parts::from_elem(value, 1)
}

/// The result of a function that has none.
fn nothing<'a, T>(_emitted: T) -> Parts<'a> {
    Parts::new()
}

impl<'a> Builder<'a> {
    /// A DXIL operation that has no overloads.
    fn plain(&self, op: Op, arguments: &[Value<'a>]) -> Value<'a> {
        self.dx(op, self.context.void(), arguments)
    }

    fn i8(&self, value: u8) -> Value<'a> {
        self.context.const_i8(value)
    }

    /// The first members of an operation's result.
    fn members(&self, result: Value<'a>, count: u32) -> Parts<'a> {
        (0..count).map(|member| self.extract(result, member)).collect()
    }

    /// `values`, and then as many undefined ones as make `count` operands.
    fn padded(&self, values: &[Value<'a>], scalar: Scalar, count: usize) -> Parts<'a> {
        values.iter().copied().chain(std::iter::repeat(self.ty(scalar).undef())).take(count).collect()
    }
}

//! A call of an intrinsic, and the small steps that most lowerings take.

use dxil::Op;
use hlsl::Span;
use hlsl::builtins::Intrinsic;
use hlsl::hir::{Direction, IntrinsicCall};
use hlsl::types::{Object, Scalar, TypeId};

use crate::ffi::Value;
use crate::lower::builder::Builder;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::{Place, Rvalue};
use crate::lower::value::Parts;

/// A call whose arguments have been evaluated.
pub struct Call<'c, 'a> {
    pub intrinsic: Intrinsic,
    pub this: Option<Place<'a>>,
    pub arguments: Vec<Place<'a>>,
    pub result: TypeId,
    pub span: Span,
    pub hir: &'c IntrinsicCall,
}

impl<'a> Call<'_, 'a> {
    /// The result, from its components.
    pub(super) fn returns(&self, parts: impl IntoIterator<Item = Value<'a>>) -> Place<'a> {
        Place::of(Rvalue::Parts(parts.into_iter().collect()), self.result)
    }

    pub fn receiver(&self) -> &Place<'a> {
        self.this.as_ref().expect("a method has an object")
    }

    /// The type of a method's object.
    pub fn object(&self, cx: &FunctionBuilder) -> Object {
        cx.types.object(self.receiver().ty).expect("a built-in method belongs to an object")
    }

    pub(super) fn arguments_passed(&self, direction: Direction) -> impl Iterator<Item = &Place<'a>> {
        let pairs = self.arguments.iter().zip(&self.hir.arguments);
        pairs.filter(move |(_, argument)| argument.direction == direction).map(|(place, _)| place)
    }

    /// The values of the `in` arguments, none of which may be a struct.
    pub(super) fn inputs(&self, cx: &mut FunctionBuilder<'a>) -> Result<Vec<Parts<'a>>> {
        self.arguments_passed(Direction::In).map(|place| cx.load(place)).collect()
    }

    /// Deals out components to the `out` arguments, as far as the call has any.
    pub(super) fn set_outputs(
        &self,
        cx: &mut FunctionBuilder<'a>,
        values: impl IntoIterator<Item = Value<'a>>,
    ) -> Result<()> {
        let mut values = values.into_iter();
        self.arguments_passed(Direction::Out).try_for_each(|place| {
            let parts: Parts = values.by_ref().take(cx.shape_of(place.ty).count() as usize).collect();
            cx.store(place, &parts)
        })
    }

    pub(super) fn has_outputs(&self) -> bool {
        self.arguments_passed(Direction::Out).next().is_some()
    }

    /// Fills the `status` argument, if there is one, from the loads that make up the result.
    pub(super) fn set_status(&self, cx: &mut FunctionBuilder<'a>, loads: &[Value<'a>]) -> Result<()> {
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

    pub(super) fn scalar_of_argument(&self, cx: &FunctionBuilder, index: usize) -> Scalar {
        cx.scalar_of(self.hir.arguments[index].ty)
    }
}

pub(super) fn one(value: Value<'_>) -> Parts<'_> {
    Parts::from_elem(value, 1)
}

impl<'a> Builder<'a> {
    /// A DXIL operation that has no overloads.
    pub(super) fn plain(&self, op: Op, arguments: &[Value<'a>]) -> Value<'a> {
        self.dx(op, self.context.void(), arguments)
    }

    pub(super) fn i8(&self, value: u8) -> Value<'a> {
        self.context.const_i8(value)
    }

    /// The first members of an operation's result.
    pub(super) fn members(&self, result: Value<'a>, count: u32) -> Parts<'a> {
        (0..count).map(|member| self.extract(result, member)).collect()
    }

    /// `values`, and then as many undefined ones as make `count` operands.
    pub(super) fn padded(&self, values: &[Value<'a>], scalar: Scalar, count: usize) -> Parts<'a> {
        values.iter().copied().chain(std::iter::repeat(self.ty(scalar).undef())).take(count).collect()
    }
}

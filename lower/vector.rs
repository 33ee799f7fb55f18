//! The vectors that stay whole, from shader model 6.9.
//!
//! A value is always a list of scalars. Those of a whole vector are `extractelement`s of it, so the next operation
//! finds the vector again, and those that nothing reads alone are dead. A long vector is always computed whole; a short
//! one only while it need not be put together for that.

use dxil::ShaderModel;
use hlsl::types::{Type, TypeId};

use super::builder::Builder;
use super::context::Context;
use super::place::Access;
use super::value::Parts;
use crate::ffi::Value;
use crate::ir::vocabulary::{LONGEST_SHORT_VECTOR, are_equal, whole_of};

/// The fewest components of a vector that can stay whole. Short vectors are split in a library for the linker, which
/// may end up in any shader model, and without optimisation, so that a debugger can show their components.
pub fn shortest_whole(model: ShaderModel, optimizes: bool) -> u32 {
    match model.at_least(9) {
        true if optimizes && !model.is_offline() => 2,
        true => LONGEST_SHORT_VECTOR + 1,
        false => u32::MAX,
    }
}

pub fn is_long(ty: Type) -> bool {
    matches!(ty, Type::Vector(_, length) if length > LONGEST_SHORT_VECTOR)
}

impl<'a> Context<'a> {
    pub fn can_be_whole(&self, ty: TypeId) -> bool {
        self.b.has_vectors() && matches!(self.types.get(ty), Type::Vector(_, length) if length >= self.b.shortest_whole)
    }

    /// Whether an access is to all of a vector that can stay whole, in its order.
    pub fn is_whole(&self, access: &Access) -> bool {
        self.can_be_whole(access.ty) && access.lanes.iter().copied().eq(self.shape_of(access.ty).lanes())
    }

    /// The components of a `ty` as one vector, if they stay whole.
    pub fn as_vector(&self, ty: TypeId, lanes: &[Value<'a>]) -> Option<Value<'a>> {
        let gathered = || is_long(self.types.get(ty)).then(|| self.b.llvm.gather(lanes));
        self.can_be_whole(ty).then(|| whole_of(lanes).or_else(gathered))?
    }

    /// What a store writes as one vector, if it does.
    pub fn stored_vector(&self, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Option<Value<'a>> {
        self.is_whole(access).then(|| self.as_vector(access.ty, values))?
    }

    /// One value for each operand of an operation on a `ty`, if that is done whole: a vector, or the scalar that all
    /// its components are. Constants are left to fold one by one.
    pub fn whole_operands(&self, ty: TypeId, operands: &[&[Value<'a>]]) -> Option<Parts<'a>> {
        let is_constant = |lanes: &&[Value]| lanes.iter().all(|lane| lane.is_constant());
        let is_due = || match is_long(self.types.get(ty)) {
            true => !operands.iter().all(is_constant),
            false => operands.iter().any(|lanes| whole_of(lanes).is_some()),
        };
        if !self.can_be_whole(ty) || !is_due() {
            return None;
        }
        let operand = |lanes: &&[Value<'a>]| match are_equal(lanes) {
            true => Some(lanes[0]),
            false if is_constant(lanes) => Some(self.b.llvm.gather(lanes)),
            false => self.as_vector(ty, lanes),
        };
        operands.iter().map(operand).collect()
    }

    /// Applies a function of scalars to each component of a `ty`, or to the whole vector. A scalar operand serves every
    /// component.
    pub fn each(
        &self,
        ty: TypeId,
        operands: &[&[Value<'a>]],
        mut apply: impl FnMut(&[Value<'a>]) -> Value<'a>,
    ) -> Parts<'a> {
        let count = operands.iter().map(|lanes| lanes.len()).max().unwrap_or(0);
        // DXC computes on whole vectors here, and so does not see a component that was never set.
        let hides_unset = self.b.has_vectors() && matches!(self.types.get(ty), Type::Vector(..));
        if hides_unset && operands.iter().copied().flatten().any(|&lane| self.b.is_unset(lane)) {
            let defined = |&lane: &Value<'a>| if self.b.is_unset(lane) { lane.ty().zero() } else { lane };
            let operands: Vec<Parts> = operands.iter().map(|lanes| lanes.iter().map(defined).collect()).collect();
            return each_alone(&Vec::from_iter(operands.iter().map(Parts::as_slice)), apply);
        }
        match self.whole_operands(ty, operands) {
            Some(wholes) => self.b.components(apply(&wholes), count),
            None => each_alone(operands, apply),
        }
    }
}

/// Like [`Context::each`], for a function that takes no vectors.
pub fn each_alone<'a>(operands: &[&[Value<'a>]], mut apply: impl FnMut(&[Value<'a>]) -> Value<'a>) -> Parts<'a> {
    let count = operands.iter().map(|lanes| lanes.len()).max().unwrap_or(0);
    let mut lanes: Parts = operands.iter().filter_map(|lanes| lanes.first()).copied().collect();
    let component = |index: usize| {
        lanes.iter_mut().zip(operands).for_each(|(lane, all)| *lane = *all.get(index).unwrap_or(&all[0]));
        apply(&lanes)
    };
    (0..count).map(component).collect()
}

impl<'a> Builder<'a> {
    pub fn has_vectors(&self) -> bool {
        self.shortest_whole != u32::MAX
    }

    /// The `count` components of a vector, or a scalar as often.
    pub fn components(&self, value: Value<'a>, count: usize) -> Parts<'a> {
        if value.ty().is_vector() { self.llvm.lanes(value).into() } else { Parts::from_elem(value, count) }
    }

    /// Makes vectors of the scalars among operands, if any is one.
    pub fn broadcast<T: AsMut<[Value<'a>]>>(&self, mut operands: T) -> T {
        let values = operands.as_mut();
        if self.has_vectors()
            && let Some(ty) = values.iter().map(|value| value.ty()).find(|ty| ty.is_vector())
        {
            for value in values.iter_mut().filter(|value| !value.ty().is_vector()) {
                *value = self.llvm.splat(*value, ty.member_count() as u32);
            }
        }
        operands
    }

    /// `scalar`, or a vector of it if `like` is one.
    pub fn shaped_like(&self, like: Value<'a>, scalar: crate::ffi::Type<'a>) -> crate::ffi::Type<'a> {
        if self.has_vectors() { like.ty().with_scalar(scalar) } else { scalar }
    }
}

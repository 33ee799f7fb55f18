//! The components of HLSL values as scalars of LLVM, and the indices and shapes that pick among them.

use hlsl::types::{Scalar, Type, TypeId, Types};
use smallvec::SmallVec;

use super::builder::Builder;
use crate::ffi::Value;
use crate::ir::vocabulary::LONGEST_SHORT_VECTOR;

/// The components of a scalar, vector or matrix in row order, or the parts of an object.
pub type Parts<'a> = SmallVec<[Value<'a>; 4]>;

/// An `i32` index or offset, with its constant part kept apart so that it is added last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Index<'a> {
    pub fixed: u32,
    pub dynamic: Option<Value<'a>>,
}

impl From<u32> for Index<'_> {
    fn from(fixed: u32) -> Self {
        Self { fixed, dynamic: None }
    }
}

impl<'a> From<Value<'a>> for Index<'a> {
    fn from(value: Value<'a>) -> Self {
        value.as_int().map_or(Self { fixed: 0, dynamic: Some(value) }, |fixed| Self::from(fixed as u32))
    }
}

impl<'a> Index<'a> {
    pub fn as_fixed(self) -> Option<u32> {
        self.dynamic.is_none().then_some(self.fixed)
    }

    pub fn plus(self, b: &Builder<'a>, other: impl Into<Index<'a>>) -> Self {
        let other = other.into();
        let dynamic = match (self.dynamic, other.dynamic) {
            (Some(left), Some(right)) => Some(b.add(Scalar::U32, left, right)),
            (left, right) => left.or(right),
        };
        Self { fixed: self.fixed.wrapping_add(other.fixed), dynamic }
    }

    pub fn times(self, b: &Builder<'a>, factor: u32) -> Self {
        let dynamic = self.dynamic.filter(|_| factor != 0).map(|value| b.mul(Scalar::U32, value, b.i32(factor)));
        Self { fixed: self.fixed.wrapping_mul(factor), dynamic }
    }

    pub fn value(self, b: &Builder<'a>) -> Value<'a> {
        self.dynamic.map_or_else(|| b.i32(self.fixed), |value| b.add(Scalar::U32, value, b.i32(self.fixed)))
    }

    /// Whether the index is `candidate`.
    pub fn equals(self, b: &Builder<'a>, candidate: u32) -> Value<'a> {
        match self.dynamic {
            None => b.bool(self.fixed == candidate),
            Some(value) => {
                b.binary(hlsl::hir::BinaryOp::Equal, Scalar::U32, value, b.i32(candidate.wrapping_sub(self.fixed)))
            }
        }
    }

    /// The one of `count` candidates that the index names; out of range, it is one of them.
    pub fn choose(self, b: &Builder<'a>, count: u32, mut candidate: impl FnMut(u32) -> Value<'a>) -> Value<'a> {
        if let Some(fixed) = self.as_fixed() {
            return candidate(fixed.min(count.saturating_sub(1)));
        }
        let first = candidate(0);
        (1..count).fold(first, |chosen, i| match candidate(i) {
            same if same == chosen => chosen,
            other => b.select(self.equals(b, i), other, chosen),
        })
    }
}

/// The rows and columns of a numeric type. A vector is one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub scalar: Scalar,
    pub rows: u32,
    pub columns: u32,
}

impl Shape {
    pub fn of(types: &Types, ty: TypeId) -> Option<Self> {
        match types.get(ty) {
            Type::Matrix { scalar, rows, columns, .. } => Some(Self { scalar, rows, columns }),
            _ => types.numeric(ty).map(|(scalar, columns)| Self { scalar, rows: 1, columns }),
        }
    }

    pub fn count(self) -> u32 {
        self.rows * self.columns
    }

    /// The component at a position in row order.
    pub fn lane<'a>(self, position: u32) -> Lane<'a> {
        Lane { row: (position / self.columns).into(), column: (position % self.columns).into() }
    }

    pub fn lanes<'a>(self) -> impl Iterator<Item = Lane<'a>> {
        (0..self.count()).map(move |position| self.lane(position))
    }
}

/// One component of a numeric value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane<'a> {
    pub row: Index<'a>,
    pub column: Index<'a>,
}

impl<'a> Lane<'a> {
    /// The position in row order, if it is constant.
    pub fn position(self, shape: Shape) -> Option<u32> {
        Some(self.row.as_fixed()? * shape.columns + self.column.as_fixed()?)
    }

    /// The offset, given the distances to the next row and to the next column.
    pub fn offset(self, b: &Builder<'a>, [row, column]: [u32; 2]) -> Index<'a> {
        self.row.times(b, row).plus(b, self.column.times(b, column))
    }

    /// This component of a whole value.
    pub fn extract(self, b: &Builder<'a>, shape: Shape, whole: &[Value<'a>]) -> Value<'a> {
        self.row.choose(b, shape.rows, |row| {
            self.column.choose(b, shape.columns, |column| whole[(row * shape.columns + column) as usize])
        })
    }

    /// Replaces this component of a whole value.
    pub fn insert(self, b: &Builder<'a>, shape: Shape, whole: &mut [Value<'a>], value: Value<'a>) {
        if let Some(position) = self.position(shape) {
            whole[position as usize] = value;
            return;
        }
        for (old, position) in whole.iter_mut().zip(0..) {
            let here =
                b.and(self.row.equals(b, position / shape.columns), self.column.equals(b, position % shape.columns));
            *old = b.select(here, value, *old);
        }
    }
}

/// The number of scalars and objects in `ty`.
pub fn component_count(types: &Types, ty: TypeId) -> u64 {
    count_up_to(types, ty, u32::MAX)
}

/// The same, where a long vector counts as the longest short one, since it is moved whole.
pub fn size_to_copy(types: &Types, ty: TypeId) -> u64 {
    count_up_to(types, ty, LONGEST_SHORT_VECTOR)
}

fn count_up_to(types: &Types, ty: TypeId, longest_vector: u32) -> u64 {
    let of = |part| count_up_to(types, part, longest_vector);
    match types.get(ty) {
        Type::Array(element, length) => of(element).saturating_mul(length.unwrap_or(u32::MAX).into()),
        Type::Struct(_) => types.fields(ty).iter().fold(0, |sum, field| sum.saturating_add(of(field.ty))),
        Type::Vector(_, length) => length.min(longest_vector).into(),
        _ => types.numeric(ty).map_or(1, |(_, count)| count.into()),
    }
}

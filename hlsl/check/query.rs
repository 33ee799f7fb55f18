//! Questions about types.

use super::Checker;
use crate::types::{Coherence, Object, Orientation, Scalar, StructId, Type, TypeId};

/// The layout of a numeric type, without its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Scalar,
    Vector(u32),
    Matrix(u32, u32),
}

impl Shape {
    /// Rows and columns; a vector is one row.
    pub fn sizes(self) -> (u32, u32) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vector(length) => (1, length),
            Self::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub fn count(self) -> u32 {
        self.sizes().0 * self.sizes().1
    }

    /// Whether a value of this shape converts to `target`, by splat or truncation if need be.
    pub fn converts_to(self, target: Self) -> bool {
        let is_line = |shape: Self| shape.sizes().0 == 1 || shape.sizes().1 == 1;
        match (self, target) {
            _ if self.count() == 1 || target.count() == 1 => true,
            (Self::Matrix(rows, columns), Self::Matrix(height, width)) => rows >= height && columns >= width,
            _ if is_line(self) && is_line(target) => self.count() >= target.count(),
            _ => self.count() == target.count(),
        }
    }

    /// The shape in which two operands meet.
    pub fn common(self, other: Self) -> Option<Self> {
        let (larger, smaller) = if self.count() >= other.count() { (self, other) } else { (other, self) };
        if smaller.converts_to(larger) { Some(larger) } else { larger.converts_to(smaller).then_some(smaller) }
    }
}

/// What a type holds when it is flattened.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents {
    pub numbers: u64,
    pub objects: u64,
    /// Unnamed bit-fields, for each of which DXC wants one more value in a list.
    pub padding: u64,
    /// The element of the first number, and whether some other number has another.
    first: Option<Scalar>,
    is_mixed: bool,
    pub has_enum: bool,
    pub has_long_vector: bool,
    /// Whether an object in it is neither a resource nor a sampler.
    pub has_unbound_object: bool,
    pub bulk: super::bulk::Bulk,
}

impl Contents {
    pub fn count(self) -> u64 {
        self.numbers.saturating_add(self.objects)
    }

    /// How many values it takes or gives in an initializer list.
    pub fn listed(self) -> u64 {
        self.count().saturating_add(self.padding)
    }

    /// The element that all its numbers have.
    pub fn only_scalar(self) -> Option<Scalar> {
        self.first.filter(|_| !self.is_mixed)
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            numbers: self.numbers.saturating_add(other.numbers),
            objects: self.objects.saturating_add(other.objects),
            padding: self.padding.saturating_add(other.padding),
            first: self.first.or(other.first),
            is_mixed: self.is_mixed || other.is_mixed || self.first.zip(other.first).is_some_and(|(a, b)| a != b),
            has_enum: self.has_enum || other.has_enum,
            has_long_vector: self.has_long_vector || other.has_long_vector,
            has_unbound_object: self.has_unbound_object || other.has_unbound_object,
            bulk: self.bulk.and(other.bulk),
        }
    }
}

impl Checker<'_> {
    /// The element and shape of a scalar, vector, matrix or enum.
    pub(super) fn numeric(&self, ty: TypeId) -> Option<(Scalar, Shape)> {
        Some(match self.kind(ty) {
            Type::Scalar(scalar) => (scalar, Shape::Scalar),
            Type::Vector(scalar, length) => (scalar, Shape::Vector(length)),
            Type::Matrix { scalar, rows, columns, .. } => (scalar, Shape::Matrix(rows, columns)),
            Type::Enum(id) => (self.program.types.enums[id.0 as usize].underlying, Shape::Scalar),
            _ => return None,
        })
    }

    /// As [`Self::numeric`], for a value that meets another type. There, as in DXC, an enum counts as an `int`.
    pub(super) fn promoted(&self, ty: TypeId) -> Option<(Scalar, Shape)> {
        let (scalar, shape) = self.numeric(ty)?;
        Some((if matches!(self.kind(ty), Type::Enum(_)) && scalar.bits() <= 32 { Scalar::I32 } else { scalar }, shape))
    }

    pub(super) fn numeric_type(&mut self, scalar: Scalar, shape: Shape) -> TypeId {
        self.intern(match shape {
            Shape::Scalar => Type::Scalar(scalar),
            Shape::Vector(length) => Type::Vector(scalar, length),
            Shape::Matrix(rows, columns) => {
                Type::Matrix { scalar, rows, columns, orientation: self.options.orientation }
            }
        })
    }

    pub(super) fn scalar_type(&mut self, scalar: Scalar) -> TypeId {
        self.intern(Type::Scalar(scalar))
    }

    pub(super) fn is_scoped_enum(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), Type::Enum(id) if self.program.types.enums[id.0 as usize].is_scoped)
    }

    pub(super) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), Type::Array(..) | Type::Struct(_))
    }

    /// The contents of a complete type. An unbounded array counts as one element.
    pub(super) fn contents(&self, ty: TypeId) -> Contents {
        match (self.kind(ty), self.numeric(ty)) {
            (_, Some((scalar, shape))) => Contents {
                numbers: shape.count().into(),
                first: Some(scalar),
                has_enum: matches!(self.kind(ty), Type::Enum(_)),
                has_long_vector: matches!(shape, Shape::Vector(5..)),
                ..Contents::default()
            },
            (Type::Array(element, length), _) => {
                let (each, length) = (self.contents(element), u64::from(length.unwrap_or(1)));
                let (numbers, objects) = (each.numbers.saturating_mul(length), each.objects.saturating_mul(length));
                let bulk = each.bulk.in_array(length);
                Contents { numbers, objects, padding: each.padding.saturating_mul(length), bulk, ..each }
            }
            (Type::Struct(id), _) => {
                let mut contents = self.records[id.0 as usize].contents;
                contents.bulk = contents.bulk.in_struct();
                contents
            }
            (Type::Object(object), _) => {
                Contents { objects: 1, has_unbound_object: object.kind.class().is_none(), ..Contents::default() }
            }
            _ => Contents { objects: 1, ..Contents::default() },
        }
    }

    /// Whether two types differ at most in orientation and coherence, which belong to storage.
    pub(super) fn is_same_type(&self, a: TypeId, b: TypeId) -> bool {
        a == b
            || match (self.kind(a), self.kind(b)) {
                (Type::Matrix { .. }, Type::Matrix { .. }) => self.numeric(a) == self.numeric(b),
                (Type::Array(a, length), Type::Array(b, other)) => length == other && self.is_same_type(a, b),
                (Type::Object(a), Type::Object(b)) => {
                    (a.kind, a.values) == (b.kind, b.values)
                        && a.element.zip(b.element).is_none_or(|(a, b)| self.is_same_type(a, b))
                }
                _ => false,
            }
    }

    /// Changes the type inside any array dimensions.
    pub(super) fn map_element(&mut self, ty: TypeId, change: impl FnOnce(Type) -> Type) -> TypeId {
        let changed = match self.kind(ty) {
            Type::Array(element, length) => Type::Array(self.map_element(element, change), length),
            other => change(other),
        };
        self.intern(changed)
    }

    pub(super) fn element_kind(&self, ty: TypeId) -> Type {
        self.kind(self.program.types.without_arrays(ty))
    }

    pub(super) fn oriented(&mut self, ty: TypeId, orientation: Orientation) -> TypeId {
        self.map_element(ty, |element| match element {
            Type::Matrix { scalar, rows, columns, .. } => Type::Matrix { scalar, rows, columns, orientation },
            other => other,
        })
    }

    /// The type as a template argument or `auto` takes it: with no literal element and nothing of its storage.
    pub(super) fn canonical(&mut self, ty: TypeId) -> TypeId {
        let concrete = |scalar| match scalar {
            Scalar::LiteralInt => Scalar::I32,
            Scalar::LiteralFloat => Scalar::F32,
            other => other,
        };
        let orientation = self.options.orientation;
        self.map_element(ty, |element| match element {
            Type::Scalar(scalar) => Type::Scalar(concrete(scalar)),
            Type::Vector(scalar, length) => Type::Vector(concrete(scalar), length),
            Type::Matrix { scalar, rows, columns, .. } => {
                Type::Matrix { scalar: concrete(scalar), rows, columns, orientation }
            }
            Type::Object(object) => Type::Object(Object { coherence: Coherence::None, ..object }),
            other => other,
        })
    }

    /// The struct itself, or the one in a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    pub(super) fn struct_in(&self, ty: TypeId) -> Option<StructId> {
        use crate::builtins::ObjectKind::{ConstantBuffer, TextureBuffer};
        match self.kind(ty) {
            Type::Struct(id) => Some(id),
            Type::Object(Object { kind: ConstantBuffer | TextureBuffer, element, .. }) => self.struct_in(element?),
            _ => None,
        }
    }

    /// A struct and its bases, nearest first.
    pub(super) fn lineage(&self, id: StructId) -> impl Iterator<Item = StructId> {
        std::iter::successors(Some(id), |&id| self.struct_in(self.base_of(id)?))
    }

    pub(super) fn base_of(&self, id: StructId) -> Option<TypeId> {
        self.program.types.structs[id.0 as usize].fields.first().filter(|field| field.is_base).map(|base| base.ty)
    }
}

//! Questions about types.

use super::{Coherence, Object, Orientation, Scalar, StructId, TemplateArgument, Type, TypeId, Types};
use crate::Symbol;
use crate::hir::AttributeKind;

/// The layout of a numeric type, without its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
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
        if self.count() < other.count() {
            return other.common(self);
        }
        // A splat is preferred to a truncation.
        if other.converts_to(self) { Some(self) } else { self.converts_to(other).then_some(other) }
    }
}

impl Types {
    /// The element and shape of a scalar, vector, matrix or enum.
    pub(crate) fn shape(&self, ty: TypeId) -> Option<(Scalar, Shape)> {
        Some(match self.get(ty) {
            Type::Scalar(scalar) => (scalar, Shape::Scalar),
            Type::Vector(scalar, length) => (scalar, Shape::Vector(length)),
            Type::Matrix { scalar, rows, columns, .. } => (scalar, Shape::Matrix(rows, columns)),
            Type::Enum(id) => (self.enums[id].underlying, Shape::Scalar),
            _ => return None,
        })
    }

    /// As [`Self::shape`], for a value that meets another type. There, as in DXC, an enum counts as an `int`.
    pub(crate) fn operand_shape(&self, ty: TypeId) -> Option<(Scalar, Shape)> {
        let (scalar, shape) = self.shape(ty)?;
        let is_narrow_enum = matches!(self.get(ty), Type::Enum(_)) && scalar.bits() <= 32;
        Some((if is_narrow_enum { Scalar::I32 } else { scalar }, shape))
    }

    pub(crate) fn numeric_type(&mut self, scalar: Scalar, shape: Shape) -> TypeId {
        self.intern(match shape {
            Shape::Scalar => Type::Scalar(scalar),
            Shape::Vector(length) => Type::Vector(scalar, length),
            Shape::Matrix(rows, columns) => {
                Type::Matrix { scalar, rows, columns, orientation: self.default_orientation() }
            }
        })
    }

    pub(crate) fn scalar_type(&mut self, scalar: Scalar) -> TypeId {
        self.intern(Type::Scalar(scalar))
    }

    pub(crate) fn is_scoped_enum(&self, ty: TypeId) -> bool {
        matches!(self.get(ty), Type::Enum(id) if self.enums[id].is_scoped)
    }

    /// Whether a type is a struct or an array.
    pub fn is_aggregate(&self, id: TypeId) -> bool {
        matches!(self.get(id), Type::Struct(_) | Type::Array(..))
    }

    /// The built-in object that a type is, if it is one.
    pub fn object(&self, id: TypeId) -> Option<Object> {
        if let Type::Object(object) = self.get(id) { Some(object) } else { None }
    }

    /// Whether there is an object anywhere in a type.
    pub fn holds_objects(&self, id: TypeId) -> bool {
        let id = self.without_arrays(id);
        self.object(id).is_some() || self.fields(id).iter().any(|field| self.holds_objects(field.ty))
    }

    /// Whether a type is a struct with this attribute.
    pub fn has_attribute(&self, id: TypeId, kind: AttributeKind) -> bool {
        let Type::Struct(id) = self.get(id) else { return false };
        self.structs[id].attributes.iter().any(|attribute| attribute.kind == kind)
    }

    /// Whether two types differ at most in orientation and coherence, which belong to storage.
    pub(crate) fn is_same_type(&self, a: TypeId, b: TypeId) -> bool {
        a == b
            || match (self.get(a), self.get(b)) {
                (Type::Matrix { .. }, Type::Matrix { .. }) => self.shape(a) == self.shape(b),
                (Type::Array(a, length), Type::Array(b, other)) => length == other && self.is_same_type(a, b),
                (Type::Object(a), Type::Object(b)) => {
                    (a.kind, a.values) == (b.kind, b.values)
                        && a.element.zip(b.element).is_none_or(|(a, b)| self.is_same_type(a, b))
                }
                _ => false,
            }
    }

    /// Changes the type inside any array dimensions.
    pub(crate) fn map_element(&mut self, ty: TypeId, change: impl FnOnce(Type) -> Type) -> TypeId {
        let changed = match self.get(ty) {
            Type::Array(element, length) => Type::Array(self.map_element(element, change), length),
            other => change(other),
        };
        self.intern(changed)
    }

    pub(crate) fn element_kind(&self, ty: TypeId) -> Type {
        self.get(self.without_arrays(ty))
    }

    pub(crate) fn oriented(&mut self, ty: TypeId, orientation: Orientation) -> TypeId {
        self.map_element(ty, |element| match element {
            Type::Matrix { scalar, rows, columns, .. } => Type::Matrix { scalar, rows, columns, orientation },
            other => other,
        })
    }

    /// The type as a template argument or `auto` takes it: with no literal element and nothing of its storage.
    pub(crate) fn canonical(&mut self, ty: TypeId) -> TypeId {
        let concrete = |scalar| match scalar {
            Scalar::LiteralInt => Scalar::I32,
            Scalar::LiteralFloat => Scalar::F32,
            other => other,
        };
        let orientation = self.default_orientation();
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
    pub(crate) fn struct_in(&self, ty: TypeId) -> Option<StructId> {
        use crate::builtins::ObjectKind::{ConstantBuffer, TextureBuffer};
        match self.get(ty) {
            Type::Struct(id) => Some(id),
            Type::Object(Object { kind: ConstantBuffer | TextureBuffer, element, .. }) => self.struct_in(element?),
            _ => None,
        }
    }

    /// A struct and its bases, nearest first.
    pub(crate) fn lineage(&self, id: StructId) -> impl Iterator<Item = StructId> {
        std::iter::successors(Some(id), |&id| self.struct_in(self.base_of(id)?))
    }

    pub(crate) fn base_of(&self, id: StructId) -> Option<TypeId> {
        self.structs[id].fields.first().filter(|field| field.is_base).map(|base| base.ty)
    }

    pub(crate) fn derives_from(&self, ty: TypeId, base: StructId) -> bool {
        self.struct_in(ty).is_some_and(|id| self.lineage(id).any(|ancestor| ancestor == base))
    }

    pub(crate) fn record_name(&self, id: StructId) -> Option<Symbol> {
        self.structs[id].path.segments.last()?.name
    }

    /// The argument with a [canonical](Self::canonical) type.
    pub(crate) fn canonical_argument(&mut self, argument: TemplateArgument) -> TemplateArgument {
        match argument {
            TemplateArgument::Type(ty) => TemplateArgument::Type(self.canonical(ty)),
            TemplateArgument::Const(ty) => TemplateArgument::Const(self.canonical(ty)),
            TemplateArgument::Value(..) => argument,
        }
    }

    pub(crate) fn is_same_argument(&self, a: TemplateArgument, b: TemplateArgument) -> bool {
        use TemplateArgument::{Const, Type, Value};
        match (a, b) {
            (Type(a), Type(b)) | (Const(a), Const(b)) => self.is_same_type(a, b),
            (Value(_, a), Value(_, b)) => a == b,
            _ => false,
        }
    }

    /// That of a matrix whose declaration does not say.
    fn default_orientation(&self) -> Orientation {
        if self.layout_options.row_major { Orientation::RowMajor } else { Orientation::ColumnMajor }
    }
}

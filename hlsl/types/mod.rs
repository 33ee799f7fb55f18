//! HLSL's types, interned so that equal types have equal ids.

mod contents;
mod conversion;
mod query;

use rustc_hash::FxHashMap;

use crate::builtins::ObjectKind;
use crate::hir::{Direction, Modifiers, Semantic};
use crate::{Span, Symbol};
pub(crate) use contents::Contents;
pub(crate) use conversion::{Conversions, Style};
pub(crate) use query::Shape;

/// A type in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

/// A struct in [`Types`]. Each instance of a class template is a struct of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(pub u32);

/// An enum in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EnumId(pub u32);

crate::id::indexes!(StructId => Struct);
crate::id::indexes!(EnumId => Enum);

/// The type of a function in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SignatureId(u32);

/// The element of a scalar, vector or matrix.
///
/// With `-enable-16bit-types`, `half` is `F16`, and the `Min` kinds are [promoted](Self::promoted) once the program is
/// checked. They then remain only in the arguments of templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    /// `half` as a 32-bit float that overloads apart from `float`.
    Half,
    Min12Int,
    Min16Int,
    Min16Uint,
    Min10Float,
    Min16Float,
    /// `int8_t4_packed`
    PackedI8,
    /// `uint8_t4_packed`
    PackedU8,
    /// An unsuffixed integer that no context has given a type; it computes as `int64_t`.
    LiteralInt,
    /// An unsuffixed float that no context has given a type; it computes as `double`.
    LiteralFloat,
}

/// How a scalar's bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarClass {
    Bool,
    Signed,
    Unsigned,
    Float,
}

impl Scalar {
    /// The spelling, class and width of the value. A `bool` takes 32 bits in memory.
    const fn facts(self) -> (&'static str, ScalarClass, u32) {
        use ScalarClass::{Bool, Float, Signed, Unsigned};
        match self {
            Self::Bool => ("bool", Bool, 32),
            Self::I16 => ("int16_t", Signed, 16),
            Self::U16 => ("uint16_t", Unsigned, 16),
            Self::I32 => ("int", Signed, 32),
            Self::U32 => ("uint", Unsigned, 32),
            Self::I64 => ("int64_t", Signed, 64),
            Self::U64 => ("uint64_t", Unsigned, 64),
            Self::F16 => ("half", Float, 16),
            Self::F32 => ("float", Float, 32),
            Self::F64 => ("double", Float, 64),
            Self::Half => ("half", Float, 32),
            Self::Min12Int => ("min12int", Signed, 16),
            Self::Min16Int => ("min16int", Signed, 16),
            Self::Min16Uint => ("min16uint", Unsigned, 16),
            Self::Min10Float => ("min10float", Float, 16),
            Self::Min16Float => ("min16float", Float, 16),
            Self::PackedI8 => ("int8_t4_packed", Unsigned, 32),
            Self::PackedU8 => ("uint8_t4_packed", Unsigned, 32),
            Self::LiteralInt => ("literal int", Signed, 64),
            Self::LiteralFloat => ("literal float", Float, 64),
        }
    }

    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    pub const fn class(self) -> ScalarClass {
        self.facts().1
    }

    pub const fn bits(self) -> u32 {
        self.facts().2
    }

    pub fn is_float(self) -> bool {
        self.class() == ScalarClass::Float
    }

    pub fn is_integer(self) -> bool {
        matches!(self.class(), ScalarClass::Signed | ScalarClass::Unsigned)
    }

    pub fn is_signed(self) -> bool {
        self.class() == ScalarClass::Signed
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    /// Whether this computes in at least 16 bits but takes 32 in buffers.
    pub fn is_min_precision(self) -> bool {
        matches!(self, Self::Min12Int | Self::Min16Int | Self::Min16Uint | Self::Min10Float | Self::Min16Float)
    }

    /// The true 16-bit type that a minimum precision is compiled as with `-enable-16bit-types`. Any other stays.
    pub fn promoted(self) -> Self {
        match self {
            Self::Min10Float | Self::Min16Float => Self::F16,
            Self::Min12Int | Self::Min16Int => Self::I16,
            Self::Min16Uint => Self::U16,
            other => other,
        }
    }
}

/// How a matrix lies in buffers and signatures. Values are always in row order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    RowMajor,
    ColumnMajor,
}

/// `snorm` or `unorm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Normalized {
    Signed,
    Unsigned,
}

/// `globallycoherent` or `reordercoherent`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Coherence {
    #[default]
    None,
    Global,
    Reorder,
}

/// An instance of a built-in object type: a resource, sampler, stream, patch, ray query, node object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub kind: ObjectKind,
    /// The type argument.
    pub element: Option<TypeId>,
    /// The value arguments, such as a sample count, a patch's size or a ray query's flags; 0 where absent.
    pub values: [u32; 2],
    pub normalized: Option<Normalized>,
    pub coherence: Coherence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of an expression that was already reported.
    Error,
    Void,
    String,
    Scalar(Scalar),
    Vector(Scalar, u32),
    Matrix {
        scalar: Scalar,
        rows: u32,
        columns: u32,
        orientation: Orientation,
    },
    /// The length is `None` for an unbounded array of resources.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
    /// No value has this type. It serves as an argument of templates.
    Function(SignatureId),
}

/// The result and the parameters of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: TypeId,
    pub parameters: Vec<(Direction, TypeId)>,
}

/// An argument of a template instance, kept for names and mangling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(TypeId),
    /// `const T`, which templates tell from `T`.
    Const(TypeId),
    Value(TypeId, i64),
}

impl TemplateArgument {
    /// The type, whether `const` or not.
    pub fn as_type(self) -> Option<TypeId> {
        match self {
            Self::Type(ty) | Self::Const(ty) => Some(ty),
            Self::Value(..) => None,
        }
    }

    /// The same without any `const`.
    pub fn unqualified(self) -> Self {
        self.as_type().map_or(self, Self::Type)
    }
}

/// A name with the namespaces and classes around it, outermost first.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub segments: Vec<PathSegment>,
}

#[derive(Clone, Debug)]
pub struct PathSegment {
    /// `None` for an anonymous struct or namespace.
    pub name: Option<Symbol>,
    pub template_arguments: Vec<TemplateArgument>,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub path: Path,
    pub span: Span,
    pub is_class: bool,
    /// What takes storage, in order. A base class comes first, as a field.
    pub fields: Vec<Field>,
    pub attributes: Vec<crate::hir::Attribute>,
    /// Empty until its closing brace.
    pub(crate) contents: Contents,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub is_base: bool,
    /// If not empty, this field is the integer that holds these adjacent bit-fields.
    pub bit_fields: Vec<BitField>,
    pub modifiers: Modifiers,
    pub normalized: Option<Normalized>,
    /// Whether it was written with a minimum precision, which a 16-bit type has replaced.
    pub is_promoted: bool,
    pub semantic: Option<Semantic>,
    pub payload_access: crate::hir::PayloadAccess,
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// `None` for padding.
    pub name: Option<Symbol>,
    pub ty: TypeId,
    pub offset: u32,
    pub width: u32,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub path: Path,
    pub underlying: Scalar,
    pub is_scoped: bool,
    /// The values of its enumerators, once it is defined.
    pub(crate) values: Option<Vec<i64>>,
}

/// Every type of a program.
#[derive(Debug, Default)]
pub struct Types {
    list: Vec<Type>,
    ids: FxHashMap<Type, TypeId>,
    /// Each scalar and its vectors of up to four, which nearly every expression asks for.
    short: [[Option<TypeId>; 5]; Scalar::LiteralFloat as usize + 1],
    signatures: Vec<Signature>,
    signature_ids: FxHashMap<Signature, SignatureId>,
    pub structs: Vec<Struct>,
    pub enums: Vec<Enum>,
    /// The options that layouts depend on.
    pub layout_options: crate::layout::LayoutOptions,
}

impl Types {
    #[inline]
    pub fn intern(&mut self, ty: Type) -> TypeId {
        let (scalar, length) = match ty {
            Type::Scalar(scalar) => (scalar, 0),
            Type::Vector(scalar, length @ 1..=4) => (scalar, length as usize),
            _ => return self.find_or_add(ty),
        };
        self.short[scalar as usize][length].unwrap_or_else(|| {
            let id = self.find_or_add(ty);
            *self.short[scalar as usize][length].insert(id)
        })
    }

    fn find_or_add(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with(|| {
            self.list.push(ty);
            TypeId(self.list.len() as u32 - 1)
        })
    }

    pub fn get(&self, id: TypeId) -> Type {
        self.list[id.0 as usize]
    }

    /// Every type, each after those that it is made of.
    pub(crate) fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.list.len() as u32).map(TypeId)
    }

    pub(crate) fn function(&mut self, signature: Signature) -> TypeId {
        let id = *self.signature_ids.entry(signature).or_insert_with_key(|signature| {
            self.signatures.push(signature.clone());
            SignatureId(self.signatures.len() as u32 - 1)
        });
        self.intern(Type::Function(id))
    }

    pub fn signature(&self, id: SignatureId) -> &Signature {
        &self.signatures[id.0 as usize]
    }

    /// The fields of a struct type; none for any other type.
    pub fn fields(&self, id: TypeId) -> &[Field] {
        match self.get(id) {
            Type::Struct(id) => &self.structs[id].fields,
            _ => &[],
        }
    }

    /// The element and the number of components of a scalar, vector, matrix or enum.
    pub fn numeric(&self, id: TypeId) -> Option<(Scalar, u32)> {
        self.shape(id).map(|(scalar, shape)| (scalar, shape.count()))
    }

    /// The type left when all array dimensions are removed.
    pub fn without_arrays(&self, mut id: TypeId) -> TypeId {
        while let Type::Array(element, _) = self.get(id) {
            id = element;
        }
        id
    }
}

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
    /// One bit in a register, and 32 in memory.
    Bool,
    /// `int16_t`
    I16,
    /// `uint16_t`
    U16,
    /// `int`
    I32,
    /// `uint` and `dword`
    U32,
    /// `int64_t`
    I64,
    /// `uint64_t`
    U64,
    /// `float16_t`, and `half` where 16-bit types are native.
    F16,
    /// `float`
    F32,
    /// `double`
    F64,
    /// `half` as a 32-bit float that overloads apart from `float`.
    Half,
    /// Compiled as `min16int`.
    Min12Int,
    /// A signed integer of at least 16 bits.
    Min16Int,
    /// An unsigned integer of at least 16 bits.
    Min16Uint,
    /// Compiled as `min16float`.
    Min10Float,
    /// A float of at least 16 bits.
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
    /// As zero or not.
    Bool,
    /// In two's complement.
    Signed,
    /// As a plain binary number.
    Unsigned,
    /// By IEEE 754.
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

    /// As messages spell it.
    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    /// The packed types count as unsigned.
    pub const fn class(self) -> ScalarClass {
        self.facts().1
    }

    /// The width that it computes in. A `bool` counts as 32, and a literal as 64.
    pub const fn bits(self) -> u32 {
        self.facts().2
    }

    /// Of any width, literals included.
    pub fn is_float(self) -> bool {
        self.class() == ScalarClass::Float
    }

    /// Signed or not, but no `bool`.
    pub fn is_integer(self) -> bool {
        matches!(self.class(), ScalarClass::Signed | ScalarClass::Unsigned)
    }

    /// Whether it is a signed integer. A float is not.
    pub fn is_signed(self) -> bool {
        self.class() == ScalarClass::Signed
    }

    /// Whether it still waits for a context to give it a width.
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
    /// The elements of a row lie together.
    RowMajor,
    /// Those of a column do. It is the default.
    ColumnMajor,
}

/// `snorm` or `unorm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Normalized {
    /// From -1 to 1.
    Signed,
    /// From 0 to 1.
    Unsigned,
}

/// `globallycoherent` or `reordercoherent`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Coherence {
    /// Only the thread's own group is sure to see its writes.
    #[default]
    None,
    /// All threads see them after a barrier.
    Global,
    /// The thread still sees them after it is reordered.
    Reorder,
}

/// An instance of a built-in object type: a resource, sampler, stream, patch, ray query, node object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    /// It tells what the other fields mean.
    pub kind: ObjectKind,
    /// The type argument.
    pub element: Option<TypeId>,
    /// The value arguments, such as a sample count, a patch's size or a ray query's flags; 0 where absent.
    pub values: [u32; 2],
    /// An `snorm` or `unorm` on the type argument.
    pub normalized: Option<Normalized>,
    /// It belongs to the variable, so types that differ in it convert freely.
    pub coherence: Coherence,
}

/// What a [`TypeId`] stands for. `const` and typedefs are no part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of an expression that was already reported.
    Error,
    /// The result of a function that returns nothing.
    Void,
    /// Of a literal or a `string` global, which exist only at compile time.
    String,
    /// Another type than a vector of one component.
    Scalar(Scalar),
    /// With its length.
    Vector(Scalar, u32),
    /// From 1×1 to 4×4.
    Matrix {
        /// Of every element.
        scalar: Scalar,
        /// The `3` of `float3x4`.
        rows: u32,
        /// The `4` of `float3x4`.
        columns: u32,
        /// It matters only in storage, so types that differ in it convert freely.
        orientation: Orientation,
    },
    /// The length is `None` for an unbounded array of resources.
    Array(TypeId, Option<u32>),
    /// Two structs with the same fields are different types.
    Struct(StructId),
    /// Scoped or not.
    Enum(EnumId),
    /// A resource, or another built-in type that holds no numbers.
    Object(Object),
    /// No value has this type. It serves as an argument of templates.
    Function(SignatureId),
}

/// The result and the parameters of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// `void` if there is none.
    pub result: TypeId,
    /// Without names or defaults.
    pub parameters: Vec<(Direction, TypeId)>,
}

/// An argument of a template instance, kept for names and mangling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    /// Also a template, as an undefined struct of its name.
    Type(TypeId),
    /// `const T`, which templates tell from `T`.
    Const(TypeId),
    /// An integer, `bool` or enumerator, with its type.
    Value(TypeId, i64),
}

impl TemplateArgument {
    /// The type, whether `const` or not.
    pub(crate) fn as_type(self) -> Option<TypeId> {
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
    /// Empty for the file's own scope.
    pub segments: Vec<PathSegment>,
}

/// One namespace, struct or enum in a [`Path`].
#[derive(Clone, Debug)]
pub struct PathSegment {
    /// `None` for an anonymous struct or namespace.
    pub name: Option<Symbol>,
    /// Empty unless it is an instance of a class template.
    pub template_arguments: Vec<TemplateArgument>,
}

/// A struct, class or interface.
#[derive(Clone, Debug)]
pub struct Struct {
    /// It ends with the struct's own name.
    pub path: Path,
    /// Of the name in its definition.
    pub span: Span,
    /// Whether it is written `class`, which shows only in mangled names and in reflection.
    pub is_class: bool,
    /// What takes storage, in order. A base class comes first, as a field.
    pub fields: Vec<Field>,
    /// Such as `[raypayload]`.
    pub attributes: Vec<crate::hir::Attribute>,
    /// Empty until its closing brace.
    pub(crate) contents: Contents,
}

/// A member of a struct that takes storage.
#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for an unnamed struct, whose members count as the outer one's.
    pub name: Symbol,
    /// Of the name.
    pub span: Span,
    /// Complete, and no unbounded array.
    pub ty: TypeId,
    /// Whether it is the base class, which then gives it its name.
    pub is_base: bool,
    /// If not empty, this field is the integer that holds these adjacent bit-fields.
    pub bit_fields: Vec<BitField>,
    /// Its keywords, such as an interpolation mode.
    pub modifiers: Modifiers,
    /// An `snorm` or `unorm` on its type.
    pub normalized: Option<Normalized>,
    /// Whether it was written with a minimum precision, which a 16-bit type has replaced.
    pub is_promoted: bool,
    /// It matters only where the struct is in a signature or a node's record.
    pub semantic: Option<Semantic>,
    /// It matters only in a `[raypayload]` struct.
    pub payload_access: crate::hir::PayloadAccess,
}

/// Some bits of a [`Field`].
#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// `None` for padding.
    pub name: Option<Symbol>,
    /// An integer or an enum.
    pub ty: TypeId,
    /// In bits, from the lowest of the word.
    pub offset: u32,
    /// In bits.
    pub width: u32,
}

/// An enum, whose values are those of an integer type.
#[derive(Clone, Debug)]
pub struct Enum {
    /// It ends with the enum's own name.
    pub path: Path,
    /// As declared, or else the first type that holds all its values.
    pub underlying: Scalar,
    /// Whether it is an `enum class`, which converts to nothing without a cast.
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
    /// By [`StructId`], even those that are only declared.
    pub structs: Vec<Struct>,
    /// By [`EnumId`].
    pub enums: Vec<Enum>,
    /// The options that layouts depend on.
    pub layout_options: crate::layout::LayoutOptions,
}

impl Types {
    /// Adds a type, or finds its equal.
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

    /// What an id stands for.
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

    /// The result and the parameters of a [`Type::Function`].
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

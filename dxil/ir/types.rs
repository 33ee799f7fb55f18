//! Types, interned so that equal types have equal ids.

use std::ops::Index;

use super::TypeId;
use super::arena::Interner;

/// A type of LLVM 3.7, where pointers know their pointee.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The result of what gives no value.
    Void,
    /// Of a block.
    Label,
    /// Of the parameters of `llvm.dbg.*`.
    Metadata,
    /// 16 bits, or at least that many if they are not native.
    Half,
    /// IEEE 754 binary32.
    Float,
    /// IEEE 754 binary64.
    Double,
    /// Of so many bits. The sign belongs to operations.
    Int(u32),
    /// `T addrspace(n)*`
    Pointer {
        /// What a load through it gives.
        pointee: TypeId,
        /// 0, or one of [`super::address_space`].
        address_space: u32,
    },
    /// `[n x T]`
    Array {
        /// Another array, for each further dimension.
        element: TypeId,
        /// 0 for an unbounded array of resources.
        length: u64,
    },
    /// `<n x T>`
    Vector {
        /// A scalar.
        element: TypeId,
        /// More than 4 only from shader model 6.9 on.
        length: u32,
    },
    /// `{ T, U }`, or `%name`.
    Struct {
        /// `None` for a literal structure, which is known by its fields alone.
        name: Option<String>,
        /// In the order of memory.
        fields: Vec<TypeId>,
        /// Whether it has no padding.
        packed: bool,
    },
    /// A structure whose fields are not known.
    Opaque {
        /// Without the `%`.
        name: String,
    },
    /// `T (U, V)`
    Function {
        /// `void` if there is none.
        result: TypeId,
        /// For a DXIL operation, the opcode comes first.
        parameters: Vec<TypeId>,
    },
}

impl Type {
    /// The types that this one is built from.
    pub fn parts(&self) -> impl Iterator<Item = TypeId> + '_ {
        let (first, rest): (_, &[TypeId]) = match self {
            Type::Pointer { pointee: part, .. }
            | Type::Array { element: part, .. }
            | Type::Vector { element: part, .. } => (Some(*part), &[]),
            Type::Struct { fields, .. } => (None, fields),
            Type::Function { result, parameters } => (Some(*result), parameters),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

impl TypeId {
    /// Every module starts with this type and those below, under the same ids.
    pub const VOID: TypeId = TypeId(0);
    /// A `bool` in a register.
    pub const I1: TypeId = TypeId(1);
    /// Only for the constant operands of operations, and for pointers.
    pub const I8: TypeId = TypeId(2);
    /// A 16-bit or minimum-precision integer.
    pub const I16: TypeId = TypeId(3);
    /// An `int`, a `uint`, or a `bool` in memory.
    pub const I32: TypeId = TypeId(4);
    /// An `int64_t` or a `uint64_t`.
    pub const I64: TypeId = TypeId(5);
    /// `half`
    pub const F16: TypeId = TypeId(6);
    /// `float`
    pub const F32: TypeId = TypeId(7);
    /// `double`
    pub const F64: TypeId = TypeId(8);
    pub(crate) const METADATA: TypeId = TypeId(9);
}

/// The types of a module. A type's parts have lower ids than it has, so none contains itself.
#[derive(Clone, Debug)]
pub struct Types(Interner<Type>);

impl Default for Types {
    fn default() -> Self {
        use Type::{Double, Float, Half, Int, Metadata, Void};
        let mut types = Types(Interner::default());
        for ty in [Void, Int(1), Int(8), Int(16), Int(32), Int(64), Half, Float, Double, Metadata] {
            types.intern(ty);
        }
        types
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.0.items[id.index()]
    }
}

impl Types {
    /// Adds a type, or finds its equal.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        TypeId(self.0.intern(ty))
    }

    /// Every type, parts first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TypeId, &Type)> {
        self.0.items.iter().enumerate().map(|(index, ty)| (TypeId::new(index), ty))
    }

    /// Interns a [`Type::Pointer`].
    pub fn pointer(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.intern(Type::Pointer { pointee, address_space })
    }

    /// Interns a [`Type::Array`].
    pub fn array(&mut self, element: TypeId, length: u64) -> TypeId {
        self.intern(Type::Array { element, length })
    }

    /// Interns a [`Type::Vector`].
    pub fn vector(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Vector { element, length })
    }

    /// Interns a structure that is not packed. The caller keeps names unique.
    pub fn named_struct(&mut self, name: impl Into<String>, fields: Vec<TypeId>) -> TypeId {
        self.intern(Type::Struct { name: Some(name.into()), fields, packed: false })
    }

    pub(crate) fn unnamed_struct(&mut self, fields: Vec<TypeId>) -> TypeId {
        self.intern(Type::Struct { name: None, fields, packed: false })
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&mut self, shape: TypeId, scalar: TypeId) -> TypeId {
        match self[shape] {
            Type::Vector { length, .. } => self.vector(scalar, length),
            _ => scalar,
        }
    }

    /// The element of a vector; any other type itself.
    pub fn scalar(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// Whether it is one, even of a single element.
    pub fn is_vector(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Vector { .. })
    }

    /// Whether this is a floating-point type or a vector of one.
    pub fn is_float(&self, ty: TypeId) -> bool {
        matches!(self.scalar(ty), TypeId::F16 | TypeId::F32 | TypeId::F64)
    }

    /// The width of a scalar or of a vector's element; 0 for other types.
    pub fn bits(&self, ty: TypeId) -> u32 {
        match self[self.scalar(ty)] {
            Type::Half => 16,
            Type::Float => 32,
            Type::Double => 64,
            Type::Int(bits) => bits,
            _ => 0,
        }
    }

    /// A pointer's pointee and address space.
    pub fn pointee(&self, ty: TypeId) -> Option<(TypeId, u32)> {
        match self[ty] {
            Type::Pointer { pointee, address_space } => Some((pointee, address_space)),
            _ => None,
        }
    }

    /// The type of a structure's field, or of any element of an array or vector.
    pub fn member(&self, ty: TypeId, index: usize) -> Option<TypeId> {
        match &self[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(*element),
            Type::Struct { fields, .. } => fields.get(index).copied(),
            _ => None,
        }
    }

    /// The element of an array of any number of dimensions; any other type itself.
    pub fn without_arrays(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self[ty] {
            ty = element;
        }
        ty
    }

    /// The name of a named structure.
    pub fn name(&self, ty: TypeId) -> Option<&str> {
        match &self[ty] {
            Type::Struct { name, .. } => name.as_deref(),
            Type::Opaque { name } => Some(name),
            _ => None,
        }
    }

    /// A function type's result and parameters; `void` and none for other types.
    pub fn signature(&self, ty: TypeId) -> (TypeId, &[TypeId]) {
        match &self[ty] {
            Type::Function { result, parameters } => (*result, parameters),
            _ => (TypeId::VOID, &[]),
        }
    }
}

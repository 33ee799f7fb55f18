//! The context, its types, and the constants of each type.

use std::ffi::CStr;
use std::fmt;
use std::marker::PhantomData;

use llvm_sys::LLVMTypeKind;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{InModule, Value, c_string, take_message};

/// Makes types and constants. It belongs to one [`super::Module`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Context<'m>(pub(super) LLVMContextRef, InModule<'m>);

impl Context<'_> {
    pub(super) fn new(raw: LLVMContextRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl<'m> Context<'m> {
    pub fn void(self) -> Type<'m> {
        Type::new(unsafe { LLVMVoidTypeInContext(self.0) })
    }

    pub fn int(self, bits: u32) -> Type<'m> {
        Type::new(unsafe { LLVMIntTypeInContext(self.0, bits) })
    }

    pub fn i1(self) -> Type<'m> {
        self.int(1)
    }

    pub fn i8(self) -> Type<'m> {
        self.int(8)
    }

    pub fn i16(self) -> Type<'m> {
        self.int(16)
    }

    pub fn i32(self) -> Type<'m> {
        self.int(32)
    }

    pub fn i64(self) -> Type<'m> {
        self.int(64)
    }

    pub fn f16(self) -> Type<'m> {
        Type::new(unsafe { LLVMHalfTypeInContext(self.0) })
    }

    pub fn f32(self) -> Type<'m> {
        Type::new(unsafe { LLVMFloatTypeInContext(self.0) })
    }

    pub fn f64(self) -> Type<'m> {
        Type::new(unsafe { LLVMDoubleTypeInContext(self.0) })
    }

    pub fn pointer(self, address_space: u32) -> Type<'m> {
        Type::new(unsafe { LLVMPointerTypeInContext(self.0, address_space) })
    }

    /// A struct without a name, identified by its fields.
    pub fn tuple(self, fields: &[Type<'m>]) -> Type<'m> {
        Type::new(unsafe { LLVMStructTypeInContext(self.0, Type::raw(fields), fields.len() as u32, 0) })
    }

    pub fn find_struct(self, name: &str) -> Option<Type<'m>> {
        let found = unsafe { LLVMGetTypeByName2(self.0, c_string(name).as_ptr()) };
        (!found.is_null()).then_some(Type::new(found))
    }

    /// A new named struct. If the name is taken, LLVM appends a number.
    pub fn new_struct(self, name: &str, fields: &[Type<'m>]) -> Type<'m> {
        let created = unsafe { LLVMStructCreateNamed(self.0, c_string(name).as_ptr()) };
        unsafe { LLVMStructSetBody(created, Type::raw(fields), fields.len() as u32, 0) };
        Type::new(created)
    }

    /// The struct of this name, made from `fields` on first use.
    pub fn named_struct(self, name: &str, fields: &[Type<'m>]) -> Type<'m> {
        self.find_struct(name).unwrap_or_else(|| self.new_struct(name, fields))
    }

    pub fn const_bool(self, value: bool) -> Value<'m> {
        self.i1().const_int(value.into())
    }

    pub fn const_i8(self, value: u8) -> Value<'m> {
        self.i8().const_int(value.into())
    }

    pub fn const_i32(self, value: u32) -> Value<'m> {
        self.i32().const_int(value.into())
    }
}

/// An LLVM type. Equal types are the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'m>(pub(super) LLVMTypeRef, InModule<'m>);

impl Type<'_> {
    pub(super) fn new(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }
}

/// What a [`Type`] is made of.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TypeKind<'m> {
    Void,
    /// An integer of this many bits.
    Int(u32),
    /// An IEEE float of 16, 32 or 64 bits.
    Float(u32),
    /// A pointer into this address space.
    Pointer(u32),
    Vector(Type<'m>, u32),
    Array(Type<'m>, u64),
    Struct,
    Function,
    Other,
}

impl<'m> Type<'m> {
    pub(super) fn raw(types: &[Type]) -> *mut LLVMTypeRef {
        types.as_ptr().cast_mut().cast()
    }

    pub fn context(self) -> Context<'m> {
        Context::new(unsafe { LLVMGetTypeContext(self.0) })
    }

    pub fn kind(self) -> TypeKind<'m> {
        use LLVMTypeKind::*;
        // SAFETY: each arm asks only what its kind of type has.
        unsafe {
            match LLVMGetTypeKind(self.0) {
                LLVMVoidTypeKind => TypeKind::Void,
                LLVMIntegerTypeKind => TypeKind::Int(LLVMGetIntTypeWidth(self.0)),
                LLVMHalfTypeKind => TypeKind::Float(16),
                LLVMFloatTypeKind => TypeKind::Float(32),
                LLVMDoubleTypeKind => TypeKind::Float(64),
                LLVMPointerTypeKind => TypeKind::Pointer(LLVMGetPointerAddressSpace(self.0)),
                LLVMVectorTypeKind => {
                    TypeKind::Vector(Type::new(LLVMGetElementType(self.0)), LLVMGetVectorSize(self.0))
                }
                LLVMArrayTypeKind => {
                    TypeKind::Array(Type::new(LLVMGetElementType(self.0)), LLVMGetArrayLength2(self.0))
                }
                LLVMStructTypeKind => TypeKind::Struct,
                LLVMFunctionTypeKind => TypeKind::Function,
                _ => TypeKind::Other,
            }
        }
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::Void
    }

    pub fn is_int(self) -> bool {
        matches!(self.kind(), TypeKind::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind(), TypeKind::Float(_))
    }

    pub fn is_pointer(self) -> bool {
        matches!(self.kind(), TypeKind::Pointer(_))
    }

    pub fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::Vector(..))
    }

    /// Whether this is a struct or an array.
    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Struct | TypeKind::Array(..))
    }

    /// The width of an integer, a float or a whole vector of them; 0 for any other type.
    pub fn bits(self) -> u32 {
        match self.kind() {
            TypeKind::Int(bits) | TypeKind::Float(bits) => bits,
            TypeKind::Vector(element, lanes) => element.bits() * lanes,
            _ => 0,
        }
    }

    /// The element of a vector; any other type itself.
    pub fn scalar(self) -> Type<'m> {
        if let TypeKind::Vector(element, _) = self.kind() { element } else { self }
    }

    /// `scalar`, or a vector of it that is as long as this one.
    pub fn with_scalar(self, scalar: Type<'m>) -> Type<'m> {
        if let TypeKind::Vector(_, lanes) = self.kind() { scalar.vector(lanes) } else { scalar }
    }

    pub fn vector(self, lanes: u32) -> Type<'m> {
        Type::new(unsafe { LLVMVectorType(self.0, lanes) })
    }

    pub fn array(self, length: u64) -> Type<'m> {
        Type::new(unsafe { LLVMArrayType2(self.0, length) })
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Type<'m>]) -> Type<'m> {
        Type::new(unsafe { LLVMFunctionType(self.0, Type::raw(parameters), parameters.len() as u32, 0) })
    }

    /// The number of fields or elements; 0 for a type that has none.
    pub fn member_count(self) -> u64 {
        match self.kind() {
            TypeKind::Vector(_, lanes) => lanes.into(),
            TypeKind::Array(_, length) => length,
            TypeKind::Struct => unsafe { LLVMCountStructElementTypes(self.0) }.into(),
            _ => 0,
        }
    }

    /// The type of a field or element.
    pub fn member(self, index: u32) -> Type<'m> {
        match self.kind() {
            TypeKind::Vector(element, _) | TypeKind::Array(element, _) => element,
            _ => {
                assert!(u64::from(index) < self.member_count(), "{self} has no member {index}");
                Type::new(unsafe { LLVMStructGetTypeAtIndex(self.0, index) })
            }
        }
    }

    /// The types of all fields or elements.
    pub fn members(self) -> impl ExactSizeIterator<Item = Type<'m>> {
        (0..self.member_count() as u32).map(move |index| self.member(index))
    }

    /// The name of a named struct.
    pub fn name(self) -> Option<&'m str> {
        if self.kind() != TypeKind::Struct {
            return None;
        }
        let name = unsafe { LLVMGetStructName(self.0) };
        // SAFETY: no struct is renamed or freed before its context.
        if name.is_null() { None } else { unsafe { CStr::from_ptr(name) }.to_str().ok() }
    }

    /// The first type parameter of a target's type, such as the element of Clang's `target("dx.RawBuffer", …)`.
    pub fn first_parameter(self) -> Option<Type<'m>> {
        // SAFETY: the kind and the count are checked first.
        unsafe {
            let has_one = LLVMGetTypeKind(self.0) == LLVMTypeKind::LLVMTargetExtTypeKind
                && LLVMGetTargetExtTypeNumTypeParams(self.0) > 0;
            has_one.then(|| Type::new(LLVMGetTargetExtTypeTypeParam(self.0, 0)))
        }
    }

    /// The result type of a function type.
    pub fn result(self) -> Type<'m> {
        assert_eq!(self.kind(), TypeKind::Function);
        Type::new(unsafe { LLVMGetReturnType(self.0) })
    }

    /// Zero, null, or an aggregate of them.
    pub fn zero(self) -> Value<'m> {
        Value::new(unsafe { LLVMConstNull(self.0) })
    }

    pub fn all_ones(self) -> Value<'m> {
        Value::new(unsafe { LLVMConstAllOnes(self.0) })
    }

    pub fn undef(self) -> Value<'m> {
        Value::new(unsafe { LLVMGetUndef(self.0) })
    }

    /// An integer constant, truncated to this type's width. A vector type gives a splat.
    pub fn const_int(self, value: u64) -> Value<'m> {
        let scalar = self.scalar();
        assert!(scalar.is_int(), "{self} is no integer type");
        let unused_bits = 64u32.saturating_sub(scalar.bits());
        self.splat(Value::new(unsafe { LLVMConstInt(scalar.0, value << unused_bits >> unused_bits, 0) }))
    }

    /// A float constant, rounded to this type. A vector type gives a splat.
    pub fn const_float(self, value: f64) -> Value<'m> {
        assert!(self.scalar().is_float(), "{self} is no float type");
        self.splat(Value::new(unsafe { LLVMConstReal(self.scalar().0, value) }))
    }

    /// The integer or float constant with this bit pattern.
    pub fn const_bits(self, bits: u64) -> Value<'m> {
        let pattern = self.with_scalar(self.context().int(self.scalar().bits())).const_int(bits);
        Value::new(unsafe { LLVMConstBitCast(pattern.0, self.0) })
    }

    fn splat(self, scalar: Value<'m>) -> Value<'m> {
        if self.is_vector() { self.const_aggregate(&vec![scalar; self.member_count() as usize]) } else { scalar }
    }

    /// A constant vector, array or struct.
    pub fn const_aggregate(self, members: &[Value<'m>]) -> Value<'m> {
        assert_eq!(members.len() as u64, self.member_count(), "members of a constant {self}");
        let raw = Value::raw(members);
        // SAFETY: the count is checked above.
        Value::new(unsafe {
            match self.kind() {
                TypeKind::Vector(_, lanes) => LLVMConstVector(raw, lanes),
                TypeKind::Array(element, length) => LLVMConstArray2(element.0, raw, length),
                _ => LLVMConstNamedStruct(self.0, raw, members.len() as u32),
            }
        })
    }

    /// A constant array of this 32-bit type, from the bits of its elements. It makes no constant of each.
    pub fn const_words(self, words: &[u32]) -> Value<'m> {
        assert_eq!(self.bits(), 32, "the elements of an array of words");
        Value::new(unsafe { LLVMConstDataArray(self.0, words.as_ptr().cast(), size_of_val(words)) })
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.0)) })
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

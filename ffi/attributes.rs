//! The attributes of functions and their parameters.

use llvm_sys::LLVMAttributeFunctionIndex;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::bindings::*;
use super::{Function, Type, borrow_name};

/// Which memory a function may touch. Hidden memory is what no pointer reaches: resources, outputs, ray queries.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum Memory {
    None = HlslcMemoryNone,
    ReadHidden = HlslcMemoryReadHidden,
    Hidden = HlslcMemoryHidden,
    Read = HlslcMemoryRead,
    ArgumentsAndHidden = HlslcMemoryArgumentsAndHidden,
    Any = HlslcMemoryAny,
}

/// The function attributes that we set or read.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Attribute {
    Convergent,
    MinSize,
    /// Spares LLVM the search for a C library function of the name.
    NoBuiltin,
    NoImplicitFloat,
    NoInline,
    NoReturn,
    NoUnwind,
    OptSize,
    Speculatable,
    WillReturn,
}

impl Attribute {
    fn kind(self) -> u32 {
        let name = match self {
            Self::Convergent => "convergent",
            Self::MinSize => "minsize",
            Self::NoBuiltin => "nobuiltin",
            Self::NoImplicitFloat => "noimplicitfloat",
            Self::NoInline => "noinline",
            Self::NoReturn => "noreturn",
            Self::NoUnwind => "nounwind",
            Self::OptSize => "optsize",
            Self::Speculatable => "speculatable",
            Self::WillReturn => "willreturn",
        };
        attribute_kind(name)
    }
}

impl<'m> Function<'m> {
    fn attach(self, index: u32, attribute: LLVMAttributeRef) {
        unsafe { LLVMAddAttributeAtIndex(self.0, index, attribute) }
    }

    pub fn add_attribute(self, attribute: Attribute) {
        let attribute = unsafe { LLVMCreateEnumAttribute(self.context().0, attribute.kind(), 0) };
        self.attach(LLVMAttributeFunctionIndex, attribute);
    }

    pub fn has_attribute(self, attribute: Attribute) -> bool {
        !unsafe { LLVMGetEnumAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, attribute.kind()) }.is_null()
    }

    /// Adds `"key"="value"`, which export passes on to DXIL. The value may be empty.
    pub fn add_string_attribute(self, key: &str, value: &str) {
        let [(key, key_length), (value, length)] = [key, value].map(|it| (it.as_ptr().cast(), it.len() as u32));
        let attribute = unsafe { LLVMCreateStringAttribute(self.context().0, key, key_length, value, length) };
        self.attach(LLVMAttributeFunctionIndex, attribute);
    }

    /// The keys and values that [`Function::add_string_attribute`] added.
    pub fn string_attributes(self) -> Vec<(String, String)> {
        // SAFETY: the list has room for the count that LLVM gave, and the texts are copied at once.
        unsafe {
            let count = LLVMGetAttributeCountAtIndex(self.0, LLVMAttributeFunctionIndex);
            let mut attributes = vec![std::ptr::null_mut(); count as usize];
            LLVMGetAttributesAtIndex(self.0, LLVMAttributeFunctionIndex, attributes.as_mut_ptr());
            let strings = attributes.into_iter().filter(|&attribute| LLVMIsStringAttribute(attribute) != 0);
            let texts = strings.map(|attribute| {
                [LLVMGetStringAttributeKind, LLVMGetStringAttributeValue].map(|get| {
                    let mut length = 0;
                    let start = get(attribute, &mut length);
                    borrow_name(start, length as usize).to_owned()
                })
            });
            texts.map(Into::into).collect()
        }
    }

    pub fn set_memory(self, memory: Memory) {
        unsafe { hlslc_set_memory(self.0, memory as HlslcMemory) }
    }

    /// The least that covers what this function may touch.
    pub fn memory(self) -> Memory {
        use Memory::*;
        let raw = unsafe { hlslc_memory(self.0) };
        [None, ReadHidden, Hidden, Read, ArgumentsAndHidden]
            .into_iter()
            .find(|&it| it as HlslcMemory == raw)
            .unwrap_or(Any)
    }

    /// Records what a pointer parameter points to, for passes and export.
    pub fn set_pointee(self, parameter: u32, pointee: Type) {
        let kind = attribute_kind(POINTEE_ATTRIBUTES[0]);
        self.attach(parameter + 1, unsafe { LLVMCreateTypeAttribute(self.context().0, kind, pointee.0) });
    }

    /// What [`Function::set_pointee`] recorded.
    pub fn pointee(self, parameter: u32) -> Option<Type<'m>> {
        let mut attributes = POINTEE_ATTRIBUTES
            .iter()
            .map(|name| unsafe { LLVMGetEnumAttributeAtIndex(self.0, parameter + 1, attribute_kind(name)) });
        attributes
            .find(|attribute| !attribute.is_null())
            .map(|attribute| Type::new(unsafe { LLVMGetTypeAttributeValue(attribute) }))
    }
}

/// The attributes that name a pointee type. The first implies no copy.
const POINTEE_ATTRIBUTES: [&str; 3] = ["byref", "byval", "sret"];

pub(super) fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

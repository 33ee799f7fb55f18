//! What only a module from another front end has: its target, its named metadata, and the types of its target.

use std::ffi::CStr;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use llvm_sys::target::{LLVMByteOrder, LLVMByteOrdering, LLVMGetModuleDataLayout};
use llvm_sys::{LLVMLinkage, LLVMTypeKind, LLVMVisibility};

use super::attributes::attribute_kind;
use super::module::DATA_LAYOUT;
use super::{Call, Function, Module, Type, Value, ValueKind, c_string};

impl Module {
    pub fn triple(&self) -> String {
        // SAFETY: the module keeps the text, which is copied at once.
        unsafe { CStr::from_ptr(LLVMGetTarget(self.raw())) }.to_string_lossy().into_owned()
    }

    /// Gives a module that names no data layout DXIL's.
    pub fn default_to_dxil_layout(&self) {
        // SAFETY: the text ends in a zero, so it has a first byte.
        if unsafe { *LLVMGetDataLayoutStr(self.raw()) } == 0 {
            unsafe { LLVMSetDataLayout(self.raw(), DATA_LAYOUT.as_ptr()) }
        }
    }

    pub fn is_little_endian(&self) -> bool {
        // SAFETY: the layout is the module's own.
        unsafe { LLVMByteOrder(LLVMGetModuleDataLayout(self.raw())) == LLVMByteOrdering::LLVMLittleEndian }
    }

    pub fn strip_debug_info(&self) {
        unsafe { LLVMStripModuleDebugInfo(self.raw()) };
    }

    /// The nodes of `!name`.
    pub fn named_metadata(&self, name: &str) -> Vec<Value<'_>> {
        let name = c_string(name);
        // SAFETY: the list has room for the count that LLVM gave.
        unsafe {
            let count = LLVMGetNamedMetadataNumOperands(self.raw(), name.as_ptr());
            let mut nodes = vec![std::ptr::null_mut(); count as usize];
            LLVMGetNamedMetadataOperands(self.raw(), name.as_ptr(), nodes.as_mut_ptr());
            nodes.into_iter().map(Value::new).collect()
        }
    }
}

impl<'m> Function<'m> {
    /// Whether LLVM knows this as an intrinsic. Only then does its verifier check the signature.
    pub fn is_known_intrinsic(self) -> bool {
        unsafe { LLVMGetIntrinsicID(self.0) != 0 }
    }

    /// Whether this is an overload of the intrinsic `name`.
    pub fn is_intrinsic(self, name: &str) -> bool {
        // SAFETY: these are two plain calls.
        self.name().starts_with(name)
            && self.is_known_intrinsic()
            && unsafe { LLVMGetIntrinsicID(self.0) == LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) }
    }

    /// Whether a program that this module is linked into can call it.
    pub fn is_exported(self) -> bool {
        // SAFETY: these are two plain calls.
        unsafe {
            LLVMGetLinkage(self.0) == LLVMLinkage::LLVMExternalLinkage
                && LLVMGetVisibility(self.0) != LLVMVisibility::LLVMHiddenVisibility
        }
    }

    /// The type of which a parameter gets its own copy.
    pub fn by_value_type(self, parameter: u32) -> Option<Type<'m>> {
        let attribute = unsafe { LLVMGetEnumAttributeAtIndex(self.0, parameter + 1, attribute_kind("byval")) };
        (!attribute.is_null()).then(|| Type::new(unsafe { LLVMGetTypeAttributeValue(attribute) }))
    }
}

impl<'m> Call<'m> {
    /// The operands of its operand bundles, which stand between the arguments and the callee.
    pub fn bundle_operands(self) -> impl Iterator<Item = Value<'m>> {
        (self.arguments().len() as u32..self.operand_count() - 1).map(move |index| self.operand(index))
    }
}

impl<'m> Type<'m> {
    /// Whether a value of this type can be in memory. Only then may the layout be asked about it.
    pub fn is_sized(self) -> bool {
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    fn kind_is(self, kind: LLVMTypeKind) -> bool {
        unsafe { LLVMGetTypeKind(self.0) == kind }
    }

    pub fn is_token(self) -> bool {
        self.kind_is(LLVMTypeKind::LLVMTokenTypeKind)
    }

    /// The name in `target("name", …)`.
    pub fn target_name(self) -> Option<&'m str> {
        if !self.kind_is(LLVMTypeKind::LLVMTargetExtTypeKind) {
            return None;
        }
        // SAFETY: the kind is checked, and the context keeps the name, with a zero after it, until it ends.
        unsafe { CStr::from_ptr(LLVMGetTargetExtTypeName(self.0)) }.to_str().ok()
    }

    /// The integer parameters of a target's type. Any other type has none.
    pub fn target_numbers(self) -> Vec<u32> {
        let count = self.target_name().map_or(0, |_| unsafe { LLVMGetTargetExtTypeNumIntParams(self.0) });
        (0..count).map(|index| unsafe { LLVMGetTargetExtTypeIntParam(self.0, index) }).collect()
    }
}

impl Value<'_> {
    /// The text, up to a zero, that a global variable starts as.
    pub fn global_text(self) -> Option<String> {
        let contents = (self.kind() == ValueKind::Global).then(|| self.initializer())??;
        let is_text = contents.ty().member_count() > 0 && contents.ty().member(0).bits() == 8;
        let bytes = (is_text && contents.kind() == ValueKind::Aggregate).then(|| contents.elements_as_bits())??;
        let bytes: Vec<u8> = bytes.into_iter().map(|byte| byte as u8).take_while(|&byte| byte != 0).collect();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

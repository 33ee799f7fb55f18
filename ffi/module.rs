//! The module, which owns its context, and its data layout.

use std::cell::UnsafeCell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use llvm_sys::prelude::*;
use llvm_sys::target::*;

use super::bindings::*;
use super::{Context, Function, InModule, Type, Value, c_string, take_message, walk};

/// The layout that we optimise under. LLVM refuses DXIL's own, in which a byte is aligned to 32 bits.
/// As there, vectors of three have no padding, so that a matrix is one run of scalars.
pub(super) const DATA_LAYOUT: &std::ffi::CStr =
    c"e-m:e-p:32:32-i1:32-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-v48:16-v96:32-v192:64-n32";

/// Whether other modules can see a function or global variable.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Linkage {
    Internal,
    External,
}

/// An LLVM module with a context of its own.
pub struct OwnedModule(LLVMModuleRef);

impl OwnedModule {
    /// An empty module for one compile. Its instructions, blocks and arguments keep no names.
    pub fn new(name: &str) -> Self {
        // SAFETY: the context is new, and the result is its only owner.
        unsafe {
            let context = LLVMContextCreate();
            LLVMContextSetDiscardValueNames(context, 1);
            let module = LLVMModuleCreateWithNameInContext(c_string(name).as_ptr(), context);
            LLVMSetDataLayout(module, DATA_LAYOUT.as_ptr());
            Self(module)
        }
    }

    /// Reads text or bitcode. The error names the place.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, String> {
        let mut module = null_mut();
        let mut message = null_mut();
        // SAFETY: the parser only borrows the buffer, and sets either the module, which owns the context, or the message.
        unsafe {
            let context = LLVMContextCreate();
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c_string(name).as_ptr());
            let failed = llvm_sys::ir_reader::LLVMParseIRInContext2(context, buffer, &mut module, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            if failed {
                LLVMContextDispose(context);
                return Err(take_message(message).replacen(" error:", "", 1).trim_end().to_owned());
            }
        }
        Ok(Self(module))
    }
}

impl Deref for OwnedModule {
    type Target = Module;

    fn deref(&self) -> &Module {
        // SAFETY: only dropping the owner deletes the module.
        unsafe { Module::from_raw(self.0) }
    }
}

/// A module. It has no size: a reference to it is LLVM's own pointer, and every handle has that reference's lifetime.
#[repr(C)]
pub struct Module {
    contents: UnsafeCell<[u8; 0]>,
    stays_on_its_thread: PhantomData<LLVMModuleRef>,
}

impl Module {
    /// # Safety
    /// The module lives for `'m`.
    pub(super) unsafe fn from_raw<'m>(raw: LLVMModuleRef) -> &'m Self {
        // SAFETY: any pointer but null is valid for a type without size.
        unsafe { &*raw.cast() }
    }

    pub(super) fn raw(&self) -> LLVMModuleRef {
        self.contents.get().cast()
    }

    pub fn to_bitcode(&self) -> Vec<u8> {
        // SAFETY: the bytes are copied before their buffer is freed.
        unsafe {
            let buffer = llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer(self.raw());
            let bytes =
                std::slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer)).to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            bytes
        }
    }

    pub fn context(&self) -> Context<'_> {
        Context::new(unsafe { LLVMGetModuleContext(self.raw()) })
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout::new(unsafe { LLVMGetModuleDataLayout(self.raw()) })
    }

    /// Declares a function, which a first block makes a definition. If the name is taken, LLVM appends a number.
    pub fn add_function(&self, name: &str, ty: Type, linkage: Linkage) -> Function<'_> {
        let function = Function::new(unsafe { LLVMAddFunction(self.raw(), c_string(name).as_ptr(), ty.0) });
        function.as_value().set_linkage(linkage);
        function
    }

    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        Value::non_null(unsafe { LLVMGetNamedFunctionWithLength(self.raw(), name.as_ptr().cast(), name.len()) })?
            .as_function()
    }

    /// Declarations too. The current function may be erased.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        walk(unsafe { LLVMGetFirstFunction(self.raw()) }, LLVMGetNextFunction).map(Function::new)
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = Function<'_>> {
        self.functions().filter(|function| !function.is_declaration())
    }

    /// Adds a global variable that starts as `initializer`, which may be `undef`. Without one it is only declared.
    pub fn add_global(
        &self,
        name: &str,
        ty: Type,
        address_space: u32,
        linkage: Linkage,
        initializer: Option<Value>,
    ) -> Value<'_> {
        let global = Value::new(unsafe {
            LLVMAddGlobalInAddressSpace(self.raw(), ty.0, c_string(name).as_ptr(), address_space)
        });
        global.set_linkage(linkage);
        if let Some(initializer) = initializer {
            global.set_initializer(initializer);
        }
        global
    }

    pub fn global(&self, name: &str) -> Option<Value<'_>> {
        Value::non_null(unsafe { LLVMGetNamedGlobalWithLength(self.raw(), name.as_ptr().cast(), name.len()) })
    }

    /// The current global may be erased.
    pub fn globals(&self) -> impl Iterator<Item = Value<'_>> {
        walk(unsafe { LLVMGetFirstGlobal(self.raw()) }, LLVMGetNextGlobal).map(Value::new)
    }

    /// What a load of `ty` at `offset` bytes into `constant` gives.
    pub fn fold_load(&self, constant: Value, ty: Type, offset: i64) -> Option<Value<'_>> {
        Value::non_null(unsafe { hlslc_fold_load(self.raw(), constant.checked(LLVMIsAConstant), ty.0, offset) })
    }

    /// The bits of an integer, up to the 64th, that are zero whatever the program does.
    pub fn known_zeros(&self, value: Value) -> u64 {
        unsafe { hlslc_known_zeros(self.raw(), value.0) }
    }

    /// Runs LLVM's verifier.
    pub fn verify(&self) -> Result<(), String> {
        let message = unsafe { hlslc_verify(self.raw()) };
        if message.is_null() { Ok(()) } else { Err(unsafe { take_message(message) }) }
    }

    /// The text of the module without debug locations, which in a compile are ids and mean nothing outside.
    pub fn to_text(&self) -> String {
        // SAFETY: the copy has no other owner, and no handle into it is made.
        unsafe {
            let copy = LLVMCloneModule(self.raw());
            LLVMStripModuleDebugInfo(copy);
            let text = take_message(LLVMPrintModuleToString(copy));
            LLVMDisposeModule(copy);
            text
        }
    }
}

impl fmt::Display for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&unsafe { take_message(LLVMPrintModuleToString(self.raw())) })
    }
}

impl Drop for OwnedModule {
    fn drop(&mut self) {
        // SAFETY: no handle outlives its owner. A context deletes its modules.
        unsafe { LLVMContextDispose(self.context().0) }
    }
}

/// Sizes and offsets, in bytes, as LLVM sees them. They are not those of DXIL or of any buffer.
#[derive(Clone, Copy)]
pub struct Layout<'m>(LLVMTargetDataRef, InModule<'m>);

impl Layout<'_> {
    pub(super) fn new(raw: LLVMTargetDataRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl Layout<'_> {
    /// The distance between array elements of this type.
    pub fn size_of(self, ty: Type) -> u64 {
        unsafe { LLVMABISizeOfType(self.0, ty.0) }
    }

    /// The bytes that a store of this type writes.
    pub fn store_size_of(self, ty: Type) -> u64 {
        unsafe { LLVMStoreSizeOfType(self.0, ty.0) }
    }

    pub fn alignment_of(self, ty: Type) -> u32 {
        unsafe { LLVMABIAlignmentOfType(self.0, ty.0) }
    }

    /// Where a field of a struct starts.
    pub fn offset_of(self, ty: Type, field: u32) -> u64 {
        unsafe { LLVMOffsetOfElement(self.0, ty.0, field) }
    }

    /// The last field of a struct that starts at or before `offset`.
    pub fn field_at(self, ty: Type, offset: u64) -> u32 {
        unsafe { LLVMElementAtOffset(self.0, ty.0, offset) }
    }
}

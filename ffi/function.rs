//! Functions.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::bindings::*;
use super::prefetch::{AHEAD, prefetch};
use super::{Block, Call, Context, InModule, Layout, Linkage, Module, Opcode, Type, UNNAMED, Value, borrow_name, walk};

/// A defined or declared function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Function<'m>(pub(super) LLVMValueRef, InModule<'m>);

impl Function<'_> {
    pub(super) fn new(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl<'m> Function<'m> {
    pub fn as_value(self) -> Value<'m> {
        Value::new(self.0)
    }

    pub fn context(self) -> Context<'m> {
        self.as_value().context()
    }

    pub fn module(self) -> &'m Module {
        // SAFETY: a function's module outlives every handle into it.
        unsafe { Module::from_raw(LLVMGetGlobalParent(self.0)) }
    }

    pub fn layout(self) -> Layout<'m> {
        self.module().layout()
    }

    pub fn name(self) -> &'m str {
        let mut length = 0;
        // SAFETY: no function is renamed, so the name lasts as long as this handle may be used.
        unsafe { borrow_name(LLVMGetValueName2(self.0, &mut length), length) }
    }

    /// The function type.
    pub fn ty(self) -> Type<'m> {
        Type::new(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub fn linkage(self) -> Linkage {
        self.as_value().linkage()
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    pub fn parameter(self, index: u32) -> Value<'m> {
        assert!(index < unsafe { LLVMCountParams(self.0) }, "{} has no parameter {index}", self.name());
        Value::new(unsafe { LLVMGetParam(self.0, index) })
    }

    pub fn parameters(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        (0..unsafe { LLVMCountParams(self.0) }).map(move |index| self.parameter(index))
    }

    /// Adds a block at the end. The first one is the entry.
    pub fn append_block(self) -> Block<'m> {
        Block::new(unsafe { LLVMAppendBasicBlockInContext(self.context().0, self.0, UNNAMED) })
    }

    /// Of a defined function.
    pub fn entry(self) -> Block<'m> {
        assert!(!self.is_declaration(), "{} has no body", self.name());
        Block::new(unsafe { LLVMGetEntryBasicBlock(self.0) })
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        walk(unsafe { LLVMGetFirstBasicBlock(self.0) }, LLVMGetNextBasicBlock)
            .inspect(|&it| prefetch(it, AHEAD))
            .map(Block::new)
    }

    /// In layout order. The current instruction may be erased.
    pub fn instructions(self) -> impl Iterator<Item = Value<'m>> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The local variables at the start of the function, where [`super::Builder::alloca`] and LLVM's passes put them.
    pub fn allocas(self) -> impl Iterator<Item = Value<'m>> {
        self.entry().instructions().take_while(|it| it.is(Opcode::Alloca))
    }

    /// The calls that name this function, latest first.
    pub fn calls(self) -> impl Iterator<Item = Call<'m>> {
        self.as_value().users().inspect(|call| prefetch(call.0, -AHEAD)).filter_map(Value::as_call)
    }

    /// Erases what no effect depends on, and says whether there was any.
    pub fn erase_dead_instructions(self) -> bool {
        unsafe { hlslc_erase_dead_instructions(self.0) }
    }

    /// Returns whether there were any.
    pub fn remove_unreachable_blocks(self) -> bool {
        unsafe { hlslc_remove_unreachable_blocks(self.0) }
    }
}

impl<'m> Value<'m> {
    /// Of an argument.
    pub fn parameter_function(self) -> Function<'m> {
        Function::new(unsafe { LLVMGetParamParent(self.checked(LLVMIsAArgument)) })
    }

    /// Of an argument: what [`Function::set_pointee`] recorded.
    pub fn parameter_pointee(self) -> Option<Type<'m>> {
        let function = self.parameter_function();
        function.pointee(function.parameters().position(|parameter| parameter == self)? as u32)
    }
}

//! Functions and their basic blocks.

use llvm_sys::LLVMAttributeFunctionIndex;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::bindings::*;
use super::{Context, Layout, Linkage, Module, Opcode, Type, UNNAMED, Value, borrow_name, walk};

/// A defined or declared function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Function(pub(super) LLVMValueRef);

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

impl Function {
    pub fn as_value(self) -> Value {
        Value(self.0)
    }

    pub fn context(self) -> Context {
        self.as_value().context()
    }

    /// The module that holds this function, borrowed.
    pub fn module(self) -> std::mem::ManuallyDrop<Module> {
        Module::borrow(unsafe { LLVMGetGlobalParent(self.0) })
    }

    pub fn layout(self) -> Layout {
        self.module().layout()
    }

    pub fn name(&self) -> &str {
        let mut length = 0;
        unsafe {
            let start = LLVMGetValueName2(self.0, &mut length);
            borrow_name(start, length)
        }
    }

    /// The function type.
    pub fn ty(self) -> Type {
        Type(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub fn linkage(self) -> Linkage {
        self.as_value().linkage()
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    pub fn parameter(self, index: u32) -> Value {
        assert!(index < unsafe { LLVMCountParams(self.0) }, "{} has no parameter {index}", self.name());
        Value(unsafe { LLVMGetParam(self.0, index) })
    }

    pub fn parameters(self) -> impl ExactSizeIterator<Item = Value> {
        (0..unsafe { LLVMCountParams(self.0) }).map(move |index| self.parameter(index))
    }

    pub fn add_attribute(self, attribute: Attribute) {
        unsafe {
            let attribute = LLVMCreateEnumAttribute(self.context().0, attribute.kind(), 0);
            LLVMAddAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, attribute);
        }
    }

    pub fn has_attribute(self, attribute: Attribute) -> bool {
        !unsafe { LLVMGetEnumAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, attribute.kind()) }.is_null()
    }

    /// Adds `"key"="value"`, which export passes on to DXIL. The value may be empty.
    pub fn add_string_attribute(self, key: &str, value: &str) {
        unsafe {
            let [(key, key_length), (value, length)] = [key, value].map(|it| (it.as_ptr().cast(), it.len() as u32));
            let attribute = LLVMCreateStringAttribute(self.context().0, key, key_length, value, length);
            LLVMAddAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, attribute);
        }
    }

    /// The keys and values that [`Function::add_string_attribute`] added.
    pub fn string_attributes(self) -> Vec<(String, String)> {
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
        unsafe {
            let attribute = LLVMCreateTypeAttribute(self.context().0, attribute_kind(POINTEE_ATTRIBUTES[0]), pointee.0);
            LLVMAddAttributeAtIndex(self.0, parameter + 1, attribute);
        }
    }

    /// What [`Function::set_pointee`] recorded.
    pub fn pointee(self, parameter: u32) -> Option<Type> {
        let mut attributes = POINTEE_ATTRIBUTES
            .iter()
            .map(|name| unsafe { LLVMGetEnumAttributeAtIndex(self.0, parameter + 1, attribute_kind(name)) });
        attributes
            .find(|attribute| !attribute.is_null())
            .map(|attribute| Type(unsafe { LLVMGetTypeAttributeValue(attribute) }))
    }

    /// Adds a block at the end. The first one is the entry.
    pub fn append_block(self) -> Block {
        Block(unsafe { LLVMAppendBasicBlockInContext(self.context().0, self.0, UNNAMED) })
    }

    /// Of a defined function.
    pub fn entry(self) -> Block {
        Block(unsafe { LLVMGetEntryBasicBlock(self.0) })
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        walk(unsafe { LLVMGetFirstBasicBlock(self.0) }, LLVMGetNextBasicBlock)
            .inspect(|&it| prefetch(it, AHEAD))
            .map(Block)
    }

    /// In layout order. The current instruction may be erased.
    pub fn instructions(self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The local variables at the start of the function, where [`super::Builder::alloca`] and LLVM's passes put them.
    pub fn allocas(self) -> impl Iterator<Item = Value> {
        self.entry().instructions().take_while(|it| it.is(Opcode::Alloca))
    }

    /// One item for each use of this function, latest first.
    pub fn calls(self) -> impl Iterator<Item = Value> {
        self.as_value().users().inspect(|call| prefetch(call.0, -AHEAD))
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

impl Value {
    /// Of an argument.
    pub fn parameter_function(self) -> Function {
        Function(unsafe { LLVMGetParamParent(self.0) })
    }

    /// Of an argument: what [`Function::set_pointee`] recorded.
    pub fn parameter_pointee(self) -> Option<Type> {
        let function = self.parameter_function();
        function.pointee(function.parameters().position(|parameter| parameter == self)? as u32)
    }
}

/// The attributes that name a pointee type. The first implies no copy.
const POINTEE_ATTRIBUTES: [&str; 3] = ["byref", "byval", "sret"];

fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

/// How far ahead of itself a walk asks for memory, in bytes.
const AHEAD: isize = 4096;

/// Asks for the memory that a walk will probably reach soon. Blocks and instructions mostly lie in their order, at
/// distances too uneven for the processor to guess, and a very large function does not fit its caches.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch<T>(item: *mut T, distance: isize) {
    #[cfg(target_arch = "x86_64")]
    for line in [0, 64, 128] {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        unsafe { _mm_prefetch::<_MM_HINT_T0>(item.cast::<i8>().wrapping_offset(distance + line)) };
    }
}

/// A basic block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Block(pub(super) LLVMBasicBlockRef);

impl Block {
    /// Small, and distinct among the blocks of a function.
    pub fn id(self) -> usize {
        unsafe { hlslc_block_id(self.0) as usize }
    }

    pub fn function(self) -> Function {
        Function(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    /// The current instruction may be erased.
    pub fn instructions(self) -> impl Iterator<Item = Value> {
        walk(unsafe { LLVMGetFirstInstruction(self.0) }, LLVMGetNextInstruction)
            .inspect(|&it| prefetch(it, AHEAD))
            .map(Value)
    }

    pub fn instructions_backwards(self) -> impl Iterator<Item = Value> {
        let last = unsafe { LLVMGetLastInstruction(self.0) };
        walk(last, LLVMGetPreviousInstruction).inspect(|&it| prefetch(it, -AHEAD)).map(Value)
    }

    pub fn first(self) -> Option<Value> {
        Value::non_null(unsafe { LLVMGetFirstInstruction(self.0) })
    }

    pub fn last(self) -> Option<Value> {
        Value::non_null(unsafe { LLVMGetLastInstruction(self.0) })
    }

    pub fn phis(self) -> impl Iterator<Item = Value> {
        self.instructions().take_while(|instruction| instruction.is(Opcode::Phi))
    }

    pub fn first_after_phis(self) -> Option<Value> {
        self.instructions().find(|instruction| !instruction.is(Opcode::Phi))
    }

    pub fn terminator(self) -> Option<Value> {
        Value::non_null(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    /// One item for each edge.
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block> {
        self.terminator().into_iter().flat_map(Value::successors)
    }

    /// One item for each edge.
    pub fn predecessors(self) -> impl Iterator<Item = Block> {
        Value(unsafe { LLVMBasicBlockAsValue(self.0) }).users().filter(|user| user.is_instruction()).map(Value::block)
    }

    /// Adds a block right after this one.
    pub fn insert_after(self) -> Block {
        let block = self.function().append_block();
        block.move_after(self);
        block
    }

    pub fn move_after(self, position: Block) {
        unsafe { LLVMMoveBasicBlockAfter(self.0, position.0) }
    }

    /// Appends this block to its only predecessor, if that has no other successor, and says whether it did.
    pub fn merge_into_predecessor(self) -> bool {
        unsafe { hlslc_merge_into_predecessor(self.0) }
    }

    /// Deletes a block whose values are unused, and sends the branches to it to `target`. Leaves phis as they are.
    pub fn replace_with(self, target: Block) {
        unsafe { hlslc_redirect_branches(self.0, target.0) };
        self.erase();
    }

    /// Deletes a block that nothing branches to and whose values are unused.
    pub fn erase(self) {
        unsafe { LLVMDeleteBasicBlock(self.0) }
    }
}

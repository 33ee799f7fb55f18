//! Values: what kind they are, their operands and users, constants and global variables.

use std::fmt;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMLinkage, LLVMValueKind};

use super::bindings::hlslc_packed_data;
use super::{Context, Function, Linkage, Type, borrow_name, take_message, walk};

/// An instruction, argument, constant or global. Equal constants are the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(super) LLVMValueRef);

/// The classes of [`Value`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ValueKind {
    Instruction,
    Argument,
    Global,
    Function,
    Block,
    Int,
    Float,
    Undef,
    Poison,
    /// A null pointer, or a vector, array or struct of zeros.
    Zero,
    /// A constant vector, array or struct: see [`Value::member`].
    Aggregate,
    /// A constant expression, which has an opcode and operands like an instruction.
    Expression,
    Other,
}

impl Value {
    pub(super) fn raw(values: &[Value]) -> *mut LLVMValueRef {
        values.as_ptr().cast_mut().cast()
    }

    pub(super) fn non_null(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    pub fn ty(self) -> Type {
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn context(self) -> Context {
        self.ty().context()
    }

    pub fn kind(self) -> ValueKind {
        use LLVMValueKind::*;
        match unsafe { LLVMGetValueKind(self.0) } {
            LLVMInstructionValueKind => ValueKind::Instruction,
            LLVMArgumentValueKind => ValueKind::Argument,
            LLVMGlobalVariableValueKind => ValueKind::Global,
            LLVMFunctionValueKind => ValueKind::Function,
            LLVMBasicBlockValueKind => ValueKind::Block,
            LLVMConstantIntValueKind => ValueKind::Int,
            LLVMConstantFPValueKind => ValueKind::Float,
            LLVMUndefValueValueKind => ValueKind::Undef,
            LLVMPoisonValueKind => ValueKind::Poison,
            LLVMConstantAggregateZeroValueKind | LLVMConstantPointerNullValueKind => ValueKind::Zero,
            LLVMConstantArrayValueKind
            | LLVMConstantStructValueKind
            | LLVMConstantVectorValueKind
            | LLVMConstantDataArrayValueKind
            | LLVMConstantDataVectorValueKind => ValueKind::Aggregate,
            LLVMConstantExprValueKind => ValueKind::Expression,
            _ => ValueKind::Other,
        }
    }

    pub fn is_instruction(self) -> bool {
        self.kind() == ValueKind::Instruction
    }

    /// True for `undef` and the addresses of globals too.
    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undef(self) -> bool {
        matches!(self.kind(), ValueKind::Undef | ValueKind::Poison)
    }

    /// Whether this is a constant whose bits are all zero.
    pub fn is_zero(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    fn is_small_int(self) -> bool {
        self.kind() == ValueKind::Int && self.ty().bits() <= 64
    }

    /// An integer constant of up to 64 bits, zero-extended.
    pub fn as_int(self) -> Option<u64> {
        self.is_small_int().then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    /// An integer constant of up to 64 bits, sign-extended.
    pub fn as_signed(self) -> Option<i64> {
        self.is_small_int().then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    pub fn as_float(self) -> Option<f64> {
        (self.kind() == ValueKind::Float).then(|| unsafe { LLVMConstRealGetDouble(self.0, &mut 0) })
    }

    /// The bit pattern of an integer or float constant.
    pub fn as_bits(self) -> Option<u64> {
        if self.kind() == ValueKind::Float && self.ty().is_float() {
            Value(unsafe { LLVMConstBitCast(self.0, self.context().int(self.ty().bits()).0) }).as_int()
        } else {
            self.as_int()
        }
    }

    /// A field or element of a constant vector, array or struct, be it spelled out, zero or undefined.
    pub fn member(self, index: u32) -> Option<Value> {
        if self.is_constant() { Value::non_null(unsafe { LLVMGetAggregateElement(self.0, index) }) } else { None }
    }

    /// The bit pattern of each element of a constant array or vector of numbers.
    pub fn elements_as_bits(self) -> Option<Vec<u64>> {
        unsafe fn read<T: Into<u64>>(data: *const T, count: usize) -> Vec<u64> {
            (0..count).map(|index| unsafe { data.add(index).read_unaligned() }.into()).collect()
        }
        let (data, count) = (unsafe { hlslc_packed_data(self.0) }, self.ty().member_count() as usize);
        // Asking for each element would make a constant of it, which is slow for a large table.
        match (!data.is_null()).then(|| self.ty().member(0).bits()) {
            Some(32) => Some(unsafe { read(data.cast::<u32>(), count) }),
            Some(64) => Some(unsafe { read(data.cast::<u64>(), count) }),
            _ => (0..count as u32).map(|index| self.member(index)?.as_bits()).collect(),
        }
    }

    pub fn as_function(self) -> Option<Function> {
        (self.kind() == ValueKind::Function).then_some(Function(self.0))
    }

    /// Valid until the value is renamed. In a compile, only globals and functions keep names.
    pub fn name(&self) -> &str {
        let mut length = 0;
        unsafe {
            let start = LLVMGetValueName2(self.0, &mut length);
            borrow_name(start, length)
        }
    }

    pub fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    /// Of an instruction or constant expression.
    pub fn operand_count(self) -> u32 {
        unsafe { LLVMGetNumOperands(self.0) as u32 }
    }

    /// Of an instruction or constant expression. A store has (value, pointer); a call, its arguments and then the callee.
    pub fn operand(self, index: u32) -> Value {
        debug_assert!(index < self.operand_count(), "{self} has no operand {index}");
        Value(unsafe { LLVMGetOperand(self.0, index) })
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    pub fn set_operand(self, index: u32, value: Value) {
        unsafe { LLVMSetOperand(self.0, index, value.0) }
    }

    /// One item for each use, latest first. Numbers, `undef` and zeros list no users. Collect before changing uses.
    pub fn users(self) -> impl Iterator<Item = Value> {
        walk(unsafe { LLVMGetFirstUse(self.0) }, LLVMGetNextUse).map(|usage| Value(unsafe { LLVMGetUser(usage) }))
    }

    pub fn is_used(self) -> bool {
        !unsafe { LLVMGetFirstUse(self.0) }.is_null()
    }

    /// The user of a value that is used exactly once.
    pub fn only_user(self) -> Option<Value> {
        let mut users = self.users();
        users.next().filter(|_| users.next().is_none())
    }

    pub fn replace_uses(self, replacement: Value) {
        debug_assert_eq!(self.ty(), replacement.ty(), "replacing {self} by {replacement}");
        unsafe { LLVMReplaceAllUsesWith(self.0, replacement.0) }
    }

    /// The type that an alloca or a global variable holds.
    pub fn allocated_type(self) -> Option<Type> {
        if self.kind() == ValueKind::Global {
            Some(Type(unsafe { LLVMGlobalGetValueType(self.0) }))
        } else {
            self.is(super::Opcode::Alloca).then(|| Type(unsafe { LLVMGetAllocatedType(self.0) }))
        }
    }

    /// Of an alloca, global, load, store or atomic; in bytes. A global may have none: 0.
    pub fn alignment(self) -> u32 {
        unsafe { LLVMGetAlignment(self.0) }
    }

    pub fn set_alignment(self, bytes: u32) {
        unsafe { LLVMSetAlignment(self.0, bytes) }
    }

    /// Of a global variable.
    pub fn initializer(self) -> Option<Value> {
        Value::non_null(unsafe { LLVMGetInitializer(self.0) })
    }

    pub fn set_initializer(self, value: Value) {
        unsafe { LLVMSetInitializer(self.0, value.0) }
    }

    /// Whether this is a global variable that is never written.
    pub fn is_read_only(self) -> bool {
        self.kind() == ValueKind::Global && unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub fn set_read_only(self, read_only: bool) {
        unsafe { LLVMSetGlobalConstant(self.0, read_only.into()) }
    }

    /// Of a global variable or function.
    pub fn linkage(self) -> Linkage {
        match unsafe { LLVMGetLinkage(self.0) } {
            LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage => Linkage::Internal,
            _ => Linkage::External,
        }
    }

    pub fn set_linkage(self, linkage: Linkage) {
        let raw = match linkage {
            Linkage::Internal => LLVMLinkage::LLVMInternalLinkage,
            Linkage::External => LLVMLinkage::LLVMExternalLinkage,
        };
        unsafe { LLVMSetLinkage(self.0, raw) }
    }

    /// Deletes an unused instruction, global variable or function.
    pub fn erase(self) {
        unsafe {
            match self.kind() {
                ValueKind::Global => LLVMDeleteGlobal(self.0),
                ValueKind::Function => LLVMDeleteFunction(self.0),
                _ => LLVMInstructionEraseFromParent(self.0),
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(unsafe { take_message(LLVMPrintValueToString(self.0)) }.trim())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

//! Values: what kind they are, their operands and users, constants and global variables.

use std::fmt;
use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMLinkage, LLVMValueKind};

use super::bindings::{hlslc_operand, hlslc_operand_count, hlslc_packed_data, hlslc_value_kind};
use super::{Context, Function, InModule, Linkage, Opcode, Type, borrow_name, take_message, walk};

/// An instruction, argument, constant or global. Equal constants are the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'m>(pub(super) LLVMValueRef, InModule<'m>);

impl Value<'_> {
    pub(super) fn new(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }
}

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

impl<'m> Value<'m> {
    pub(super) fn raw(values: &[Value]) -> *mut LLVMValueRef {
        values.as_ptr().cast_mut().cast()
    }

    pub(super) fn non_null(raw: LLVMValueRef) -> Option<Value<'m>> {
        (!raw.is_null()).then_some(Value::new(raw))
    }

    /// The raw value, for a function of LLVM's that takes only those that pass `is_of_kind`, such as `LLVMIsAArgument`.
    #[track_caller]
    pub(super) fn checked(self, is_of_kind: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> LLVMValueRef {
        assert!(!unsafe { is_of_kind(self.0) }.is_null(), "this is the wrong kind of value: {self}");
        self.0
    }

    pub fn ty(self) -> Type<'m> {
        Type::new(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn context(self) -> Context<'m> {
        self.ty().context()
    }

    pub fn kind(self) -> ValueKind {
        use LLVMValueKind::*;
        // SAFETY: the shim gives the values of the same enumeration.
        match unsafe { std::mem::transmute::<u32, LLVMValueKind>(hlslc_value_kind(self.0)) } {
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
            Value::new(unsafe { LLVMConstBitCast(self.0, self.context().int(self.ty().bits()).0) }).as_int()
        } else {
            self.as_int()
        }
    }

    /// A field or element of a constant vector, array or struct, be it spelled out, zero or undefined.
    pub fn member(self, index: u32) -> Option<Value<'m>> {
        if self.is_constant() { Value::non_null(unsafe { LLVMGetAggregateElement(self.0, index) }) } else { None }
    }

    /// The bit pattern of each element of a constant array or vector of numbers.
    pub fn elements_as_bits(self) -> Option<Vec<u64>> {
        unsafe fn read<T: Into<u64>>(data: *const T, count: usize) -> Vec<u64> {
            // SAFETY: the caller gives `count` elements.
            (0..count).map(|index| unsafe { data.add(index).read_unaligned() }.into()).collect()
        }
        let data = unsafe { hlslc_packed_data(self.0) };
        let count = self.ty().member_count() as usize;
        // Asking for each element would make a constant of it, which is slow for a large table.
        // SAFETY: packed data has one number of the element's width for each element.
        match (!data.is_null()).then(|| self.ty().member(0).bits()) {
            Some(32) => Some(unsafe { read(data.cast::<u32>(), count) }),
            Some(64) => Some(unsafe { read(data.cast::<u64>(), count) }),
            _ => (0..count as u32).map(|index| self.member(index)?.as_bits()).collect(),
        }
    }

    pub fn as_function(self) -> Option<Function<'m>> {
        (self.kind() == ValueKind::Function).then_some(Function::new(self.0))
    }

    /// A copy, since values are renamed. In a compile, only globals and functions keep names.
    pub fn name(self) -> String {
        let mut length = 0;
        // SAFETY: the name is copied before anything can change it.
        unsafe { borrow_name(LLVMGetValueName2(self.0, &mut length), length) }.to_owned()
    }

    /// Not of a function, whose name is borrowed.
    pub fn set_name(self, name: &str) {
        assert!(self.as_function().is_none(), "functions keep their names");
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub fn operand_count(self) -> u32 {
        unsafe { hlslc_operand_count(self.0) }
    }

    /// A store has (value, pointer); a call, its arguments and then the callee.
    #[track_caller]
    pub fn operand(self, index: u32) -> Value<'m> {
        let Some(operand) = Value::non_null(unsafe { hlslc_operand(self.0, index) }) else {
            panic!("there is no operand {index} in {self}");
        };
        operand
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    pub fn set_operand(self, index: u32, value: Value) {
        assert!(index < self.operand_count(), "there is no operand {index} in {self}");
        unsafe { LLVMSetOperand(self.checked(LLVMIsAInstruction), index, value.0) }
    }

    /// One item for each use, latest first. Numbers, `undef` and zeros list no users. Collect before changing uses.
    pub fn users(self) -> impl Iterator<Item = Value<'m>> {
        walk(unsafe { LLVMGetFirstUse(self.0) }, LLVMGetNextUse).map(|usage| Value::new(unsafe { LLVMGetUser(usage) }))
    }

    pub fn is_used(self) -> bool {
        !unsafe { LLVMGetFirstUse(self.0) }.is_null()
    }

    /// The user of a value that is used exactly once.
    pub fn only_user(self) -> Option<Value<'m>> {
        let mut users = self.users();
        users.next().filter(|_| users.next().is_none())
    }

    pub fn replace_uses(self, replacement: Value) {
        debug_assert_eq!(self.ty(), replacement.ty(), "replacing {self} by {replacement}");
        unsafe { LLVMReplaceAllUsesWith(self.0, replacement.0) }
    }

    /// The type that an alloca or a global variable holds.
    pub fn allocated_type(self) -> Option<Type<'m>> {
        if self.kind() == ValueKind::Global {
            Some(Type::new(unsafe { LLVMGlobalGetValueType(self.0) }))
        } else {
            self.is(Opcode::Alloca).then(|| Type::new(unsafe { LLVMGetAllocatedType(self.0) }))
        }
    }

    /// Of an alloca, global, load, store or atomic; in bytes. A global may have none: 0.
    pub fn alignment(self) -> u32 {
        unsafe { LLVMGetAlignment(self.with_alignment()) }
    }

    pub fn set_alignment(self, bytes: u32) {
        unsafe { LLVMSetAlignment(self.with_alignment(), bytes) }
    }

    fn with_alignment(self) -> LLVMValueRef {
        use Opcode::{Alloca, AtomicRmw, CmpXchg, Load, Store};
        let is_aligned = matches!(self.opcode(), Some(Alloca | Load | Store | AtomicRmw | CmpXchg));
        if is_aligned { self.0 } else { self.checked(LLVMIsAGlobalObject) }
    }

    /// Of a global variable.
    pub fn initializer(self) -> Option<Value<'m>> {
        Value::non_null(unsafe { LLVMGetInitializer(self.checked(LLVMIsAGlobalVariable)) })
    }

    pub fn set_initializer(self, value: Value) {
        unsafe { LLVMSetInitializer(self.checked(LLVMIsAGlobalVariable), value.checked(LLVMIsAConstant)) }
    }

    /// Whether this is a global variable that is never written.
    pub fn is_read_only(self) -> bool {
        self.kind() == ValueKind::Global && unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub fn set_read_only(self, read_only: bool) {
        unsafe { LLVMSetGlobalConstant(self.checked(LLVMIsAGlobalVariable), read_only.into()) }
    }

    /// Of a global variable or function.
    pub fn linkage(self) -> Linkage {
        match unsafe { LLVMGetLinkage(self.checked(LLVMIsAGlobalValue)) } {
            LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage => Linkage::Internal,
            _ => Linkage::External,
        }
    }

    pub fn set_linkage(self, linkage: Linkage) {
        let raw = match linkage {
            Linkage::Internal => LLVMLinkage::LLVMInternalLinkage,
            Linkage::External => LLVMLinkage::LLVMExternalLinkage,
        };
        unsafe { LLVMSetLinkage(self.checked(LLVMIsAGlobalValue), raw) }
    }

    /// Deletes an unused instruction, global variable or function.
    pub fn erase(self) {
        match self.kind() {
            ValueKind::Global => unsafe { LLVMDeleteGlobal(self.0) },
            ValueKind::Function => unsafe { LLVMDeleteFunction(self.0) },
            _ => unsafe { LLVMInstructionEraseFromParent(self.checked(LLVMIsAInstruction)) },
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(unsafe { take_message(LLVMPrintValueToString(self.0)) }.trim())
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

//! The view of a call.

use std::ops::Deref;

use llvm_sys::core::*;

use super::attributes::attribute_kind;
use super::{Function, Value};

/// A value that is known to be a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Call(Value);

impl Value {
    pub fn as_call(self) -> Option<Call> {
        Value::non_null(unsafe { LLVMIsACallInst(self.0) }).map(Call)
    }

    /// For a value that was made as a call, or whose opcode has been matched.
    #[track_caller]
    pub fn expect_call(self) -> Call {
        Call(Value(self.checked(LLVMIsACallInst)))
    }

    /// `None` unless this is a direct call.
    pub fn callee(self) -> Option<Function> {
        Value(unsafe { LLVMGetCalledValue(self.as_call()?.0.0) }).as_function()
    }
}

impl Call {
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator {
        (0..unsafe { LLVMGetNumArgOperands(self.0.0) }).map(move |index| self.operand(index))
    }

    /// The `align` attribute of an argument.
    pub fn argument_alignment(self, index: u32) -> Option<u32> {
        let attribute = unsafe { LLVMGetCallSiteEnumAttribute(self.0.0, index + 1, attribute_kind("align")) };
        (!attribute.is_null()).then(|| unsafe { LLVMGetEnumAttributeValue(attribute) } as u32)
    }
}

impl Deref for Call {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

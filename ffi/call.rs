//! The view of a call.

use std::ops::Deref;

use llvm_sys::core::*;

use super::attributes::attribute_kind;
use super::bindings::hlslc_callee;
use super::{Function, Value};

/// A value that is known to be a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Call<'m>(Value<'m>);

impl<'m> Value<'m> {
    pub fn as_call(self) -> Option<Call<'m>> {
        Value::non_null(unsafe { LLVMIsACallInst(self.0) }).map(Call)
    }

    /// For a value that was made as a call, or whose opcode has been matched.
    #[track_caller]
    pub fn expect_call(self) -> Call<'m> {
        Call(Value::new(self.checked(LLVMIsACallInst)))
    }

    /// `None` unless this is a direct call.
    pub fn callee(self) -> Option<Function<'m>> {
        Value::non_null(unsafe { hlslc_callee(self.0) }).map(|callee| Function::new(callee.0))
    }
}

impl<'m> Call<'m> {
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator {
        (0..unsafe { LLVMGetNumArgOperands(self.0.0) }).map(move |index| self.operand(index))
    }

    /// The `align` attribute of an argument.
    pub fn argument_alignment(self, index: u32) -> Option<u32> {
        let attribute = unsafe { LLVMGetCallSiteEnumAttribute(self.0.0, index + 1, attribute_kind("align")) };
        (!attribute.is_null()).then(|| unsafe { LLVMGetEnumAttributeValue(attribute) } as u32)
    }
}

impl<'m> Deref for Call<'m> {
    type Target = Value<'m>;

    fn deref(&self) -> &Value<'m> {
        &self.0
    }
}

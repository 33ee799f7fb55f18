//! What is attached to instructions: locations, debug values, tags and the hints of loops.

use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;

use super::bindings::*;
use super::{Context, Value, borrow_name, walk};

/// The unrolling request in the `!llvm.loop` node of a loop's back edge.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LoopHint {
    /// `[loop]`
    DontUnroll,
    /// `[unroll]`
    Unroll,
    /// `[unroll(n)]`
    UnrollCount(u32),
}

/// Where an instruction comes from: an index into a table that the maker of the module keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocationId(pub u32);

impl LocationId {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Context<'_> {
    fn metadata_kind(self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.0, name.as_ptr().cast(), name.len() as u32) }
    }

    fn metadata_number(self, number: u32) -> LLVMMetadataRef {
        unsafe { LLVMValueAsMetadata(self.const_i32(number).0) }
    }

    fn metadata_node(self, operands: &mut [LLVMMetadataRef]) -> LLVMMetadataRef {
        unsafe { LLVMMDNodeInContext2(self.0, operands.as_mut_ptr(), operands.len()) }
    }
}

impl<'m> Value<'m> {
    /// The id given to [`super::Builder::set_location`]. Instructions that LLVM merged or moved may have none.
    pub fn location(self) -> Option<LocationId> {
        if !self.is_instruction() {
            return None;
        }
        let location = unsafe { LLVMInstructionGetDebugLoc(self.0) };
        if location.is_null() {
            None
        } else {
            unsafe { LLVMDILocationGetLine(location) }.checked_sub(1).map(LocationId)
        }
    }

    /// The notes of [`super::Builder::describe`] that stand before this instruction. A value that passes have
    /// removed is `None`.
    pub fn described_before(self) -> impl Iterator<Item = (u32, Option<Value<'m>>)> {
        let records = walk(unsafe { LLVMGetFirstDbgRecord(self.checked(LLVMIsAInstruction)) }, LLVMGetNextDbgRecord);
        records.map(|record| {
            // SAFETY: the front ends leave no records but those of `describe`, which all have a variable.
            let id = unsafe { LLVMDIVariableGetLine(LLVMDbgVariableRecordGetVariable(record)) };
            (id, Value::non_null(unsafe { hlslc_described_value(record) }))
        })
    }

    /// Copies the attachments of these kinds, such as `"tbaa"`, from another instruction.
    pub fn copy_metadata(self, from: Value, kinds: &[&str]) {
        if unsafe { LLVMHasMetadata(from.checked(LLVMIsAInstruction)) } == 0 {
            return;
        }
        for kind in kinds.iter().map(|kind| self.context().metadata_kind(kind)) {
            self.attach(kind, unsafe { LLVMGetMetadata(from.0, kind) });
        }
    }

    fn attach(self, kind: u32, node: LLVMValueRef) {
        unsafe { LLVMSetMetadata(self.checked(LLVMIsAInstruction), kind, node) }
    }

    /// Attaches a number to an instruction as metadata. LLVM drops it when it rebuilds or merges the instruction.
    pub fn set_tag(self, kind: &str, number: u32) {
        let context = self.context();
        let node = context.metadata_node(&mut [context.metadata_number(number)]);
        self.attach(context.metadata_kind(kind), unsafe { LLVMMetadataAsValue(context.0, node) });
    }

    /// The number that [`Value::set_tag`] attached.
    pub fn tag(self, kind: &str) -> Option<u32> {
        Some(self.metadata(kind)?.node_operand(0)?.as_int()? as u32)
    }

    pub fn metadata(self, kind: &str) -> Option<Value<'m>> {
        if unsafe { LLVMHasMetadata(self.checked(LLVMIsAInstruction)) } == 0 {
            return None;
        }
        Value::non_null(unsafe { LLVMGetMetadata(self.0, self.context().metadata_kind(kind)) })
    }

    /// Sets the hint of the loop whose back edge this branch is.
    pub fn set_loop_hint(self, hint: Option<LoopHint>) {
        let context = self.context();
        let kind = context.metadata_kind("llvm.loop");
        let (name, count) = match hint {
            None => return self.attach(kind, std::ptr::null_mut()),
            Some(LoopHint::DontUnroll) => ("llvm.loop.unroll.disable", None),
            Some(LoopHint::Unroll) => ("llvm.loop.unroll.full", None),
            Some(LoopHint::UnrollCount(count)) => ("llvm.loop.unroll.count", Some(count)),
        };
        let mut property = vec![unsafe { LLVMMDStringInContext2(context.0, name.as_ptr().cast(), name.len()) }];
        property.extend(count.map(|count| context.metadata_number(count)));
        // A loop's node is made distinct by naming itself first.
        let placeholder = unsafe { LLVMTemporaryMDNode(context.0, std::ptr::null_mut(), 0) };
        let node = context.metadata_node(&mut [placeholder, context.metadata_node(&mut property)]);
        // SAFETY: this frees the placeholder, which is temporary and is not used again.
        unsafe { LLVMMetadataReplaceAllUsesWith(placeholder, node) };
        self.attach(kind, unsafe { LLVMMetadataAsValue(context.0, node) });
    }

    /// The hint on a back edge.
    pub fn loop_hint(self) -> Option<LoopHint> {
        self.metadata("llvm.loop")?.node_operands().skip(1).flatten().find_map(|property| {
            match property.node_operand(0)?.metadata_string()? {
                "llvm.loop.unroll.disable" => Some(LoopHint::DontUnroll),
                "llvm.loop.unroll.full" | "llvm.loop.unroll.enable" => Some(LoopHint::Unroll),
                "llvm.loop.unroll.count" => Some(LoopHint::UnrollCount(property.node_operand(1)?.as_int()? as u32)),
                _ => None,
            }
        })
    }

    /// The operands of a metadata node, which may have gaps. Any other value has none.
    pub fn node_operands(self) -> impl Iterator<Item = Option<Value<'m>>> {
        let is_node = !unsafe { LLVMIsAMDNode(self.0) }.is_null();
        let count = if is_node { unsafe { LLVMGetMDNodeNumOperands(self.0) } } else { 0 };
        (0..count).map(move |index| Value::non_null(unsafe { LLVMGetOperand(self.0, index) }))
    }

    pub fn node_operand(self, index: usize) -> Option<Value<'m>> {
        self.node_operands().nth(index)?
    }

    pub fn metadata_string(self) -> Option<&'m str> {
        let mut length = 0;
        let start = unsafe { LLVMGetMDString(self.0, &mut length) };
        // SAFETY: the context keeps each string unchanged until it ends.
        (!start.is_null()).then(|| unsafe { borrow_name(start, length as usize) })
    }
}

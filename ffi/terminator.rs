//! Branches and switches.

use llvm_sys::core::*;

use super::bindings::hlslc_remove_case;
use super::{Block, Opcode, Value};

impl<'m> Value<'m> {
    /// What a conditional branch or a switch tests.
    pub fn condition(self) -> Option<Value<'m>> {
        match self.opcode()? {
            Opcode::Br if unsafe { LLVMIsConditional(self.0) } != 0 => {
                Some(Value::new(unsafe { LLVMGetCondition(self.0) }))
            }
            Opcode::Switch => Some(self.operand(0)),
            _ => None,
        }
    }

    /// Of a conditional branch.
    pub fn set_condition(self, condition: Value) {
        assert!(self.is(Opcode::Br) && self.condition().is_some(), "this is no conditional branch: {self}");
        unsafe { LLVMSetCondition(self.0, condition.0) }
    }

    /// Of a terminator: the true target before the false one, the default before the cases.
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'m>> + DoubleEndedIterator {
        (0..self.successor_count()).map(move |index| Block::new(unsafe { LLVMGetSuccessor(self.0, index) }))
    }

    fn successor_count(self) -> u32 {
        unsafe { LLVMGetNumSuccessors(self.checked(LLVMIsATerminatorInst)) }
    }

    pub fn successor(self, index: u32) -> Block<'m> {
        assert!(index < self.successor_count(), "there is no successor {index} in {self}");
        Block::new(unsafe { LLVMGetSuccessor(self.0, index) })
    }

    /// Leaves phis as they are.
    pub fn set_successor(self, index: u32, block: Block) {
        assert!(index < self.successor_count(), "there is no successor {index} in {self}");
        unsafe { LLVMSetSuccessor(self.0, index, block.0) }
    }

    /// Sends a terminator's edges to `old` to `new` instead. Leaves phis as they are.
    pub fn redirect(self, old: Block, new: Block) {
        (0..).zip(self.successors()).filter(|&(_, to)| to == old).for_each(|(index, _)| self.set_successor(index, new));
    }

    /// Of a switch.
    pub fn cases(self) -> impl ExactSizeIterator<Item = (Value<'m>, Block<'m>)> {
        (1..unsafe { LLVMGetNumSuccessors(self.checked(LLVMIsASwitchInst)) })
            .map(move |index| (Value::new(unsafe { LLVMGetSwitchCaseValue(self.0, index) }), self.successor(index)))
    }

    pub fn add_case(self, value: Value, block: Block) {
        unsafe { LLVMAddCase(self.checked(LLVMIsASwitchInst), value.checked(LLVMIsAConstantInt), block.0) }
    }

    /// May reorder the other cases. Leaves phis as they are.
    pub fn remove_case(self, index: u32) {
        assert!((index as usize) < self.cases().len(), "there is no case {index} in {self}");
        unsafe { hlslc_remove_case(self.0, index) }
    }
}

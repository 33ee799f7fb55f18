//! Local, static and groupshared variables.

use smallvec::smallvec;

use super::{Cells, Machine, Thread};
use crate::code::{Action, Step};
use crate::{Cell, FaultKind, arithmetic};

impl Machine<'_> {
    /// Loads, stores and atomics. Outside the variable, loads are undefined and stores are dropped.
    pub(super) fn access_variable(&mut self, step: &Step, thread: &mut Thread, operands: &[Cell]) -> Cells {
        let pointer = operands[0];
        let values = &operands[1..];
        let undefined = smallvec![Cell::UNDEFINED; step.results.len()];
        if !pointer.is_defined() {
            if !values.is_empty() {
                self.hazard(FaultKind::UndefinedAddress, step);
            }
            return undefined;
        }
        let length = match step.action {
            Action::Load => step.results.len(),
            Action::Store => values.len(),
            _ => 1,
        };
        if super::nodes::is_record(pointer) {
            return self.access_record(step, pointer, values, length);
        }
        let offset = pointer.word() as usize;
        let variable = match self.code.variables.get((pointer.bits >> 32) as usize) {
            Some(variable) if variable.resource.is_some() => return undefined,
            Some(variable) if offset + length <= variable.length => variable,
            _ => {
                self.hazard(FaultKind::OutOfBounds, step);
                return undefined;
            }
        };
        let memory = if variable.is_shared { &mut self.shared } else { &mut thread.private };
        access(step, &mut memory[variable.start + offset..][..length], values)
    }
}

/// Does to `memory` what `step` says, and gives its results.
pub(super) fn access(step: &Step, memory: &mut [Cell], values: &[Cell]) -> Cells {
    let mut results = Cells::from_slice(memory);
    match step.action {
        Action::Store => memory.copy_from_slice(values),
        Action::Atomic(op) => memory[0] = arithmetic::atomic(op, step.ty, memory[0].truncated(step.ty), values[0]),
        Action::CompareExchange => {
            let (new, found) = arithmetic::compare_exchange(step.ty, memory[0], values[0], values[1]);
            memory[0] = new;
            results.push(found);
        }
        _ => {}
    }
    results
}

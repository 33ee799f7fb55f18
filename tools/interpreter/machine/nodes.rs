//! The records of work graphs. A handle is a digest of how it was made, and a record lies outside the shader.

use dxil::Op;
use smallvec::smallvec;

use super::{Cells, Machine, Thread};
use crate::code::{Action, Step};
use crate::value::scramble;
use crate::{Cell, Datum, Place, Target};

/// Set in a pointer into a record, whose upper half then names the record.
const RECORD_BIT: u64 = 1 << 63;

pub(super) fn is_record(pointer: Cell) -> bool {
    pointer.bits & RECORD_BIT != 0
}

impl Machine<'_> {
    pub(super) fn node_operation(&mut self, op: Op, step: &Step, thread: &mut Thread, all: &[Cell]) -> Option<Cells> {
        let digest = |owner: (u32, u32)| scramble((op, owner, all.iter().map(|cell| cell.bits).collect::<Vec<_>>()));
        let handle = match op {
            Op::AnnotateNodeHandle | Op::AnnotateNodeRecordHandle => all[0].bits,
            Op::CreateNodeOutputHandle | Op::CreateNodeInputRecordHandle | Op::IndexNodeHandle => digest((0, 0)),
            Op::GetNodeRecordPtr => digest((0, 0)) << 32 | RECORD_BIT,
            Op::AllocateNodeOutputRecords => {
                let owner = if all[2].is_true() { (thread.id, thread.calls) } else { (thread.id - thread.in_group, 0) };
                self.exchange(&op.name().into(), step, thread, all);
                digest(owner)
            }
            _ => return None,
        };
        Some(smallvec![Cell::derived(handle, all)])
    }

    /// Like `access_variable`, through a pointer into a record.
    pub(super) fn access_record(&mut self, step: &Step, pointer: Cell, values: &[Cell], length: usize) -> Cells {
        let place = |index: usize| {
            let at = [(pointer.bits >> 32) as u32, 0, pointer.word().wrapping_add(index as u32)];
            Place::new(Target::Call("a node record".into()), at)
        };
        let is_store = matches!(step.action, Action::Store);
        let slot = |index: usize| if is_store { step.operands[1 + index] } else { step.results.start + index };
        let mut memory = Cells::new();
        for index in 0..length {
            let ty = self.code.types[slot(index)];
            let usage = self.code.usage[slot(index)];
            memory.push(if is_store { Cell::UNDEFINED } else { self.current(place(index), ty, usage).truncated(ty) });
        }
        let results = super::memory::access(step, &mut memory, values);
        for (index, cell) in memory.into_iter().enumerate().filter(|_| !values.is_empty()) {
            self.outcome.outputs.insert(place(index), Datum { ty: self.code.types[slot(index)], cell });
        }
        results
    }
}

//! `evaluate-inputs`: follows the argument of `EvaluateAttribute…` or `GetAttributeAtVertex` back to the input's load.
//!
//! Needs dead code gone and arrays in registers, and must run before InstCombine. Leaves no `Evaluate` marker.

use dxil::Op;

use crate::ffi::{Builder, Call, Change, Function, IntPredicate, Opcode, Value};
use crate::ir::storage::accesses;
use crate::ir::vocabulary::Marker;
use crate::passes::{Failure, Result, Scope};

/// How many conversions and selections may lie between the input and the argument.
const LONGEST_WAY: u32 = 8;

pub fn run<'a>(function: Function<'a>, scope: Scope<'a>) -> Result<Change> {
    let markers = function.markers(Marker::Evaluate);
    for &marker in &markers {
        let evaluation = Evaluation { marker, builder: Builder::before(*marker), scope };
        match evaluation.redo(marker.operand(0), LONGEST_WAY) {
            Some(value) => marker.replace_with(value),
            None if !marker.is_used() => marker.erase(),
            None => {
                return Err(Failure::rejected(*marker, "the argument must be an input of the pixel shader, unchanged"));
            }
        }
    }
    Ok(Change::Instructions.when(!markers.is_empty()))
}

struct Evaluation<'a> {
    marker: Call<'a>,
    builder: Builder<'a>,
    scope: Scope<'a>,
}

impl<'a> Evaluation<'a> {
    /// Computes `value` again, with the marker's operation in place of the load of the input.
    fn redo(&self, value: Value<'a>, steps: u32) -> Option<Value<'a>> {
        if value.operation() == Some(Op::LoadInput) {
            return Some(self.reload(value));
        }
        let steps = steps.checked_sub(1)?;
        let operand = |index| self.redo(value.operand(index), steps);
        match value.opcode()? {
            Opcode::Select => Some(self.builder.select(value.operand(0), operand(1)?, operand(2)?)),
            Opcode::Freeze => operand(0),
            Opcode::Load => self.redo_element(value, steps),
            _ if converts(value) => {
                let input = operand(0)?;
                let copy = self.builder.copy(value);
                copy.set_operand(0, input);
                Some(copy)
            }
            _ => None,
        }
    }

    fn reload(&self, load: Value<'a>) -> Value<'a> {
        const ELEMENT_ROW_AND_COLUMN: usize = 3;
        let code = self.marker.operand(1).as_int().and_then(|code| Op::from_code(code as u32));
        let op = code.expect("the marker names its operation");
        let mut operands: Vec<Value> = load.expect_call().arguments().take(ELEMENT_ROW_AND_COLUMN).collect();
        match op {
            Op::AttributeAtVertex => {
                operands.push(self.builder.resize(self.marker.operand(2), load.context().i8(), false))
            }
            _ => operands.extend(self.marker.arguments().skip(2).take(op.operands().len() - ELEMENT_ROW_AND_COLUMN)),
        }
        self.builder.dx(op, load.ty(), &operands)
    }

    /// For a run-time index into a copy of an array of inputs, each of whose elements is stored once.
    fn redo_element(&self, load: Value<'a>, steps: u32) -> Option<Value<'a>> {
        let layout = load.block().function().layout();
        let address = load.operand(0).address(layout);
        let &[(index, stride)] = &address.terms[..] else { return None };
        let mut elements = Vec::new();
        for store in accesses(address.base).filter(|access| !access.is(Opcode::Load)) {
            let target = store.is(Opcode::Store).then(|| store.operand(1).address(layout))?;
            if !target.terms.is_empty() || !self.comes_before(store, load) {
                return None;
            }
            let distance = target.offset - address.offset;
            elements.extend((distance % stride == 0).then(|| (distance / stride, store.operand(0))));
        }
        elements.sort_by_key(|&(element, _)| element);
        if elements.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return None;
        }
        let (&(_, first), others) = elements.split_first()?;
        others.iter().try_fold(self.redo(first, steps)?, |chosen, &(element, value)| {
            let is_wanted = self.builder.icmp(IntPredicate::Eq, index, index.ty().const_int(element as u64));
            Some(self.builder.select(is_wanted, self.redo(value, steps)?, chosen))
        })
    }

    fn comes_before(&self, store: Value, load: Value) -> bool {
        if store.block() == load.block() {
            std::iter::successors(Some(store), |it| it.next()).any(|later| later == load)
        } else {
            self.scope.analyses.dominates(store.block(), load.block())
        }
    }
}

/// Whether an instruction converts its first operand to another type of number.
fn converts(value: Value) -> bool {
    use Opcode::*;
    match value.opcode() {
        Some(FPExt | FPTrunc | SIToFP | UIToFP | ZExt | SExt | Trunc) => true,
        Some(ICmp) => value.operand(1).is_zero(),
        _ => matches!(value.marker(), Some(Marker::Guarded(opcode)) if opcode.is_cast()),
    }
}

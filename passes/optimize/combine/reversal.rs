//! Finds the reversal of a word's bits that is written out in shifts and masks, as in the radical inverse.

use dxil::Op;

use super::{Combiner, constant};
use crate::ffi::{Opcode, Value};

/// The usual form has five rounds, each of which uses the one before twice.
const DEPTH: u32 = 15;
const BUDGET: u32 = 256;
/// Fewer bits than this are moved as fast by shifts.
const FEWEST_BITS: u32 = 4;

/// For each bit of a value, the bit of the source that it is. `None` is a zero.
type Origins = [Option<u8>; 32];

struct Search<'a> {
    source: Option<Value<'a>>,
    budget: u32,
}

impl<'a> Search<'a> {
    /// `None` unless the value only moves the bits of one source.
    fn origins(&mut self, value: Value<'a>, depth: u32) -> Option<Origins> {
        self.budget = self.budget.checked_sub(1)?;
        let opcode = value.opcode().filter(|_| depth > 0 && self.source != Some(value));
        let number = opcode.filter(|opcode| opcode.is_binary()).and_then(|_| constant(value.operand(1)));
        let mut moved = |from: &dyn Fn(u32) -> Option<u32>| {
            let inner = self.origins(value.operand(0), depth - 1)?;
            Some(std::array::from_fn(|bit| *inner.get(from(bit as u32)? as usize)?))
        };
        match (opcode, number) {
            (Some(Opcode::Shl), Some(count)) => moved(&|bit| bit.checked_sub(count)),
            (Some(Opcode::LShr), Some(count)) => moved(&|bit| bit.checked_add(count)),
            (Some(Opcode::And), Some(mask)) => moved(&|bit| (mask >> bit & 1 != 0).then_some(bit)),
            // A part of the whole may have been found already.
            (Some(Opcode::Call), _) if value.operation() == Some(Op::Bfrev) => moved(&|bit| Some(31 - bit)),
            (Some(Opcode::Or), None) => {
                let a = self.origins(value.operand(0), depth - 1)?;
                let b = self.origins(value.operand(1), depth - 1)?;
                let are_apart = a.iter().zip(&b).all(|(a, b)| a.is_none() || b.is_none());
                are_apart.then(|| std::array::from_fn(|bit| a[bit].or(b[bit])))
            }
            _ => (*self.source.get_or_insert(value) == value).then(|| std::array::from_fn(|bit| Some(bit as u8))),
        }
    }
}

impl<'a> Combiner<'a> {
    /// For an `or`, or for a shift or mask of one.
    pub(super) fn reversal(&self, instruction: Value<'a>) -> Option<Value<'a>> {
        let mut search = Search { source: None, budget: BUDGET };
        let origins = search.origins(instruction, DEPTH)?;
        let mut mask = 0u32;
        for (bit, origin) in (0..).zip(origins) {
            match origin {
                Some(origin) if origin + bit == 31 => mask |= 1 << bit,
                Some(_) => return None,
                None => {}
            }
        }
        let source = search.source.filter(|_| mask.count_ones() >= FEWEST_BITS)?;
        let builder = self.at(instruction);
        Some(builder.and(builder.dx_math(Op::Bfrev, &[source]), self.number(mask)))
    }
}

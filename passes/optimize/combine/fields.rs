//! Chains of shifts and masks by constants, which come to one shift and one mask at most.

use super::bounds::filled_down;
use super::{Combiner, constant, is_single};
use crate::ffi::{Opcode, Value};

/// The longest chain that is looked at.
const MOST_STEPS: u32 = 5;

/// `(source << shift) & mask`, where a negative shift is a logical one to the right.
#[derive(Clone, Copy)]
struct Field<'a> {
    source: Value<'a>,
    shift: i32,
    mask: u32,
}

fn shifted(bits: u32, shift: i32) -> u32 {
    if shift < 0 { bits.checked_shr(shift.unsigned_abs()) } else { bits.checked_shl(shift as u32) }.unwrap_or(0)
}

impl<'a> Combiner<'a> {
    /// For an `and` or a shift by a constant.
    pub(super) fn field(&self, instruction: Value<'a>) -> Option<Value<'a>> {
        let mut field = Field { source: instruction, shift: 0, mask: u32::MAX };
        let mut freed = 0;
        let mut is_dying = true;
        let mut best = None;
        for steps in 1..=MOST_STEPS {
            is_dying &= steps == 1 || is_single(field.source);
            let Some(inner) = self.step_into(field) else { break };
            field = inner;
            freed += u32::from(is_dying);
            let cost = u32::from(field.shift != 0) + u32::from(self.needs_mask(field));
            // One instruction that reaches further back may free others, and is more often found again.
            if cost < freed || cost == 1 && steps > 1 {
                best = best.filter(|&(gain, _)| gain > freed - cost).or(Some((freed - cost, field)));
            }
        }
        best.map(|(_, field)| self.build_field(instruction, field))
    }

    /// The same bits, as a field of an operand of the source.
    fn step_into(&self, field @ Field { source, shift, mask }: Field<'a>) -> Option<Field<'a>> {
        use Opcode::*;
        let opcode = source.opcode().filter(|opcode| opcode.is_binary() && source.is_instruction())?;
        let demanded = shifted(mask, -shift);
        let moved = |by: i32| {
            let mask = mask & shifted(shifted(u32::MAX, by), shift);
            Some(Field { source: source.operand(0), shift: shift + by, mask }).filter(|it| it.shift.abs() < 32)
        };
        let without_idle_side = |seen: u32| {
            let idle = (0..2).find(|&side| self.bounds(source.operand(side)).bits & seen == 0)?;
            Some(Field { source: source.operand(1 - idle), ..field })
        };
        match (opcode, constant(source.operand(1))) {
            (And, Some(kept)) => Some(Field { source: source.operand(0), shift, mask: mask & shifted(kept, shift) }),
            (Shl, Some(count @ ..32)) => moved(count as i32),
            (LShr, Some(count @ ..32)) => moved(-(count as i32)),
            (AShr, Some(count @ ..32)) if demanded & !(u32::MAX >> count) == 0 => moved(-(count as i32)),
            (Or | Xor, _) => without_idle_side(demanded),
            // Carries only go up.
            (Add, _) => without_idle_side(filled_down(demanded)),
            _ => None,
        }
    }

    fn needs_mask(&self, Field { source, shift, mask }: Field) -> bool {
        shifted(self.bounds(source).bits, shift) & !mask != 0
    }

    fn build_field(&self, instruction: Value<'a>, field @ Field { source, shift, mask }: Field<'a>) -> Value<'a> {
        let builder = self.at(instruction);
        let moved = match shift {
            0 => source,
            1.. => builder.shl(source, self.number(shift as u32)),
            _ => builder.lshr(source, self.number(shift.unsigned_abs())),
        };
        if self.needs_mask(field) { builder.and(moved, self.number(mask)) } else { moved }
    }
}

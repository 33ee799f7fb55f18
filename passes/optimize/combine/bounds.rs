//! Known bits and upper bounds of `i32` values. Each is worked out once, from those of its operands.

use dxil::Op;

use super::{Combiner, constant, with_constant};
use crate::ffi::{IntPredicate, Opcode, Value};

const LARGEST_SIGNED: u32 = i32::MAX as u32;
/// The most lanes that a wave may have.
const WIDEST_WAVE: u32 = 128;

#[derive(Clone, Copy)]
pub struct Bounds {
    /// The bits that may be set.
    pub bits: u32,
    /// The largest value, as an unsigned number.
    pub most: u32,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { bits: u32::MAX, most: u32::MAX }
    }
}

/// All bits from the highest one of `number` down.
pub fn filled_down(number: u32) -> u32 {
    u32::MAX.checked_shr(number.leading_zeros()).unwrap_or(0)
}

impl Bounds {
    fn new(bits: u32, most: u32) -> Self {
        let bits = bits & filled_down(most);
        Self { bits, most: most.min(bits) }
    }

    fn up_to(most: u32) -> Self {
        Self::new(u32::MAX, most)
    }

    /// `most` is `None` if the value may wrap.
    fn with_low_zeros(count: u32, most: Option<u32>) -> Self {
        Self::new(u32::MAX.checked_shl(count).unwrap_or(0), most.unwrap_or(u32::MAX))
    }

    pub fn is_non_negative(self) -> bool {
        self.most <= LARGEST_SIGNED
    }

    fn either(self, other: Self) -> Self {
        Self::new(self.bits | other.bits, self.most.max(other.most))
    }

    fn of_binary(opcode: Opcode, a: Self, b: Self, right: Option<u32>) -> Self {
        use Opcode::*;
        let shared_zeros = (a.bits | b.bits).trailing_zeros();
        match (opcode, right) {
            (Add, _) if a.bits & b.bits == 0 => Self::new(a.bits | b.bits, a.most + b.most),
            (Add, _) => Self::with_low_zeros(shared_zeros, a.most.checked_add(b.most)),
            (Sub, _) => Self::with_low_zeros(shared_zeros, None),
            (Mul, _) => {
                Self::with_low_zeros(a.bits.trailing_zeros() + b.bits.trailing_zeros(), a.most.checked_mul(b.most))
            }
            (And, _) => Self::new(a.bits & b.bits, a.most.min(b.most)),
            (Or | Xor, _) => Self::new(a.bits | b.bits, a.most.saturating_add(b.most)),
            (Shl, Some(count @ ..32)) => Self::new(a.bits << count, a.most.saturating_mul(1 << count)),
            (LShr, Some(count @ ..32)) => Self::new(a.bits >> count, a.most >> count),
            (LShr, None) => Self::up_to(a.most),
            (UDiv, Some(divisor @ 1..)) => Self::up_to(a.most / divisor),
            (URem, Some(divisor @ 1..)) => Self::up_to(a.most.min(divisor - 1)),
            _ => Self::default(),
        }
    }
}

impl<'a> Combiner<'a> {
    /// Of an `i32`. Nothing is known of one that the walk has not reached.
    pub(super) fn bounds(&self, value: Value) -> Bounds {
        if value.is_instruction() {
            return self.notes.get(value).bounds;
        }
        constant(value).map_or_else(Bounds::default, |number| Bounds::new(number, number))
    }

    pub(super) fn compute_bounds(&self, instruction: Value<'a>, opcode: Opcode) -> Bounds {
        let of = |index: u32| self.bounds(instruction.operand(index));
        match opcode {
            _ if opcode.is_binary() => Bounds::of_binary(opcode, of(0), of(1), constant(instruction.operand(1))),
            Opcode::Select => of(1).either(of(2)),
            Opcode::ZExt if instruction.operand(0).ty() == self.flag => Bounds::up_to(1),
            Opcode::Phi => self
                .counter_bounds(instruction)
                .or_else(|| instruction.operands().map(|it| self.bounds(it)).reduce(Bounds::either))
                .unwrap_or_default(),
            Opcode::Call => self.operation_bounds(instruction).unwrap_or_default(),
            _ => Bounds::default(),
        }
    }

    fn operation_bounds(&self, call: Value) -> Option<Bounds> {
        let of = |index: u32| self.bounds(call.operand(index));
        let are_non_negative = || of(0).is_non_negative() && of(1).is_non_negative();
        let most = match call.operation()? {
            Op::UMin => of(0).most.min(of(1).most),
            Op::IMin if are_non_negative() => of(0).most.min(of(1).most),
            Op::UMax => return Some(of(0).either(of(1))),
            Op::IMax if are_non_negative() => return Some(of(0).either(of(1))),
            Op::IMax if of(0).is_non_negative() || of(1).is_non_negative() => LARGEST_SIGNED,
            Op::Countbits => u64::BITS,
            Op::LegacyF32ToF16 => u16::MAX.into(),
            Op::WaveGetLaneIndex => WIDEST_WAVE - 1,
            Op::WaveGetLaneCount => WIDEST_WAVE,
            Op::ThreadIdInGroup => self.group_size?.get(constant(call.operand(0))? as usize)?.checked_sub(1)?,
            Op::FlattenedThreadIdInGroup => {
                self.group_size?.into_iter().try_fold(1, u32::checked_mul)?.checked_sub(1)?
            }
            _ => return None,
        };
        Some(Bounds::up_to(most))
    }

    /// Of `i` in `do { … i += step } while (i < end)`, where `step` and `end` are constants.
    fn counter_bounds(&self, phi: Value<'a>) -> Option<Bounds> {
        let is_step = |value: Value| with_constant(value, Opcode::Add).is_some_and(|(from, _)| from == phi);
        let (next, latch) = phi.expect_phi().incoming().find(|&(value, _)| is_step(value))?;
        let first = self.bounds(phi.operands().find(|&value| value != next).filter(|_| phi.operand_count() == 2)?);
        let back_edge = latch.terminator().filter(|last| last.is(Opcode::Br))?;
        let test = back_edge.condition().filter(|_| back_edge.successor(1) != phi.block())?;
        let predicate = test.int_predicate().filter(|_| test.operand(0) == next)?;
        let end = constant(test.operand(1))?;
        let step = constant(next.operand(1))?;
        let last = match predicate.unsigned() {
            IntPredicate::Ult => end.checked_sub(1)?,
            IntPredicate::Ule => end,
            _ => return None,
        };
        let most = last.max(first.most);
        // Then no step reaches a negative number, which a signed test would let through.
        most.checked_add(step).filter(|&beyond| beyond <= LARGEST_SIGNED)?;
        Some(Bounds::with_low_zeros((first.bits | step).trailing_zeros(), Some(most)))
    }
}

//! Finds how each value is used, which tells what kind of input suits it.

use dxil::Op;
use dxil::ir::{BinaryOp, CastOp};

use super::{Action, Code, Step};
use crate::Scalar;

/// The later variants say more, and win where a value has several uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Usage {
    Unused,
    Plain,
    ComparedWith(u32),
    /// Taken apart by masks or shifts.
    Bits,
    /// Holds halves.
    Halves,
    /// Holds the bits of a float.
    Float,
}

pub(super) fn of_slots(code: &Code) -> Vec<Usage> {
    let mut constants = vec![None; code.types.len()];
    code.constants.iter().for_each(|&(slot, cell)| constants[slot] = Some(cell.word()));
    let mut usage = vec![Usage::Unused; code.types.len()];
    for step in code.steps.iter().rev() {
        let of_result = step.results.clone().next().map_or(Usage::Plain, |slot| usage[slot]);
        let constant = step.operands.iter().find_map(|&slot| constants[slot]);
        let found = of_operands(code, step, of_result, constant).max(Usage::Plain);
        step.operands.iter().for_each(|&slot| usage[slot] = usage[slot].max(found));
        if let Action::Branch { cases, default } = &step.action {
            for &(to, from) in cases.iter().flat_map(|(_, edge)| &edge.moves).chain(&default.moves) {
                usage[from] = usage[from].max(usage[to]).max(Usage::Plain);
            }
        }
    }
    usage
}

fn of_operands(code: &Code, step: &Step, of_result: Usage, constant: Option<u32>) -> Usage {
    match (&step.action, constant) {
        (Action::Cast(CastOp::Bitcast), _) => match code.types[step.results.start] {
            Scalar::Half => Usage::Halves,
            Scalar::Float | Scalar::Double => Usage::Float,
            Scalar::Int(_) => Usage::Plain,
        },
        (Action::Operation(Op::LegacyF16ToF32), _) => Usage::Halves,
        (Action::Operation(Op::Unpack4x8 | Op::Countbits | Op::FirstbitLo | Op::FirstbitHi), _) => Usage::Bits,
        (Action::Cast(CastOp::Trunc | CastOp::ZExt) | Action::Select, _) => of_result,
        (Action::Binary(BinaryOp::And | BinaryOp::LShr), Some(_)) if of_result == Usage::Halves => Usage::Halves,
        (Action::Binary(BinaryOp::And), Some(mask)) if mask < 1 << 16 && mask != 31 => Usage::Bits,
        (Action::Binary(BinaryOp::And), Some(mask)) if mask.is_power_of_two() => Usage::Bits,
        (Action::Binary(BinaryOp::LShr), Some(8..)) => Usage::Bits,
        (Action::Compare(_), Some(constant @ ..=256)) => Usage::ComparedWith(constant),
        _ => Usage::Plain,
    }
}

//! LLVM's arithmetic, comparisons and conversions, with Direct3D's results where LLVM defines none.

use std::cmp::Ordering;

use dxil::ir::{AtomicOp, BinaryOp, CastOp, Predicate};

use crate::value::scramble;
use crate::{Cell, Scalar};

/// How an operation uses the freedom that fast arithmetic has. Without a seed it follows IEEE 754.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounding {
    pub seed: Option<u64>,
    /// Whether the seed decides only what becomes of infinities, NaNs and the sign of zero.
    pub keeps_last_bit: bool,
}

impl Rounding {
    pub const EXACT: Self = Rounding { seed: None, keeps_last_bit: true };

    /// `number` in the type `ty`. If that loses something, the last bit may vary.
    pub fn round(self, ty: Scalar, number: f64) -> u64 {
        let bits = ty.encode(number);
        if self.seed.is_some() && (ty == Scalar::Double || ty.number(bits) != number) {
            self.nudge(ty, bits)
        } else {
            bits
        }
    }

    /// Moves a float by at most one unit in the last place. Equal values move alike.
    fn nudge(self, ty: Scalar, bits: u64) -> u64 {
        let Some(seed) = self.seed.filter(|_| !self.keeps_last_bit) else { return bits };
        let moved = bits.wrapping_add(scramble((seed, bits)) % 3).wrapping_sub(1) & ty.mask();
        let is_ordinary = |bits| ty.number(bits).is_normal();
        if is_ordinary(bits) && is_ordinary(moved) { moved } else { bits }
    }

    /// A choice that is always false without a seed.
    pub fn deviates(self, key: u64) -> bool {
        self.seed.is_some_and(|seed| scramble((seed, key)) & 1 != 0)
    }
}

pub(crate) fn binary(op: BinaryOp, ty: Scalar, a: Cell, b: Cell, rounding: Rounding) -> Cell {
    if ty.is_float() {
        return Cell::derived(float_binary(op, ty, ty.number(a.bits), ty.number(b.bits), rounding), &[a, b]);
    }
    let x = a.bits;
    let y = b.bits;
    let either = a.undefined | b.undefined;
    let bits = match op {
        // A defined bit can decide the result alone.
        BinaryOp::And => return Cell { bits: x & y, undefined: either & (x | a.undefined) & (y | b.undefined) },
        BinaryOp::Or => return Cell { bits: x | y, undefined: either & (!x | a.undefined) & (!y | b.undefined) },
        BinaryOp::Xor => return Cell { bits: x ^ y, undefined: either },
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if !b.is_defined() || y >= ty.bits().into() => {
            return Cell::UNDEFINED;
        }
        BinaryOp::Shl => return a.map(|bits| bits << y),
        BinaryOp::LShr => return a.map(|bits| bits >> y),
        BinaryOp::AShr => return a.map(|bits| (ty.signed(bits) >> y) as u64),
        // Carries only go upwards.
        BinaryOp::Add => return Cell { bits: x.wrapping_add(y), undefined: either | either.wrapping_neg() },
        BinaryOp::Sub => x.wrapping_sub(y),
        BinaryOp::Mul => x.wrapping_mul(y),
        BinaryOp::UDiv => x.checked_div(y).unwrap_or(u64::MAX),
        BinaryOp::URem => x.checked_rem(y).unwrap_or(u64::MAX),
        BinaryOp::SDiv | BinaryOp::SRem if y == 0 => return Cell::UNDEFINED,
        BinaryOp::SDiv => ty.signed(x).wrapping_div(ty.signed(y)) as u64,
        BinaryOp::SRem => ty.signed(x).wrapping_rem(ty.signed(y)) as u64,
    };
    Cell::derived(bits, &[a, b])
}

fn float_binary(op: BinaryOp, ty: Scalar, x: f64, y: f64, rounding: Rounding) -> u64 {
    let number = match op {
        BinaryOp::Add => x + y,
        BinaryOp::Sub => x - y,
        BinaryOp::Mul => x * y,
        BinaryOp::SDiv => x / y,
        _ => x % y,
    };
    // Fast arithmetic may take `0 * x` and `0 / x` for zero whatever `x` is, and may ignore the sign of a zero.
    let is_product = matches!(op, BinaryOp::Mul | BinaryOp::SDiv);
    if number.is_nan() && is_product && (x == 0.0 || y == 0.0) && rounding.deviates(0) {
        return 0;
    }
    if number == 0.0 && rounding.deviates(1) {
        return ty.encode(-number);
    }
    // It may also multiply by the reciprocal, which is exact only for a power of two.
    if op == BinaryOp::SDiv && y.to_bits() << 12 != 0 {
        return rounding.nudge(ty, ty.encode(number));
    }
    rounding.round(ty, number)
}

pub(crate) fn compare(predicate: Predicate, ty: Scalar, a: Cell, b: Cell, rounding: Rounding) -> Cell {
    use Predicate::*;
    let unsigned = a.bits.cmp(&b.bits);
    let signed = ty.signed(a.bits).cmp(&ty.signed(b.bits));
    let holds = match predicate {
        Eq => unsigned.is_eq(),
        Ne => unsigned.is_ne(),
        Ugt => unsigned.is_gt(),
        Uge => unsigned.is_ge(),
        Ult => unsigned.is_lt(),
        Ule => unsigned.is_le(),
        Sgt => signed.is_gt(),
        Sge => signed.is_ge(),
        Slt => signed.is_lt(),
        Sle => signed.is_le(),
        // The code of a floating-point predicate has a bit for each relation that satisfies it.
        _ => match ty.number(a.bits).partial_cmp(&ty.number(b.bits)) {
            Some(Ordering::Equal) => predicate as u8 & 1 != 0,
            Some(Ordering::Greater) => predicate as u8 & 2 != 0,
            Some(Ordering::Less) => predicate as u8 & 4 != 0,
            None => (predicate as u8 & 8 != 0) != rounding.deviates(2 + predicate as u64),
        },
    };
    Cell::derived(holds.into(), &[a, b])
}

pub(crate) fn cast(op: CastOp, from: Scalar, to: Scalar, value: Cell, rounding: Rounding) -> Cell {
    let bits = value.bits;
    let converted = match op {
        CastOp::SExt => return value.map(|bits| from.signed(bits) as u64),
        CastOp::FpToUi => (from.number(bits) as u64).min(to.mask()),
        CastOp::FpToSi => {
            let highest = (to.mask() >> 1) as i64;
            (from.number(bits) as i64).clamp(-highest - 1, highest) as u64
        }
        // Going through a double would round twice.
        CastOp::UiToFp if to == Scalar::Float => (bits as f32).to_bits().into(),
        CastOp::SiToFp if to == Scalar::Float => (from.signed(bits) as f32).to_bits().into(),
        CastOp::UiToFp => to.encode(bits as f64),
        CastOp::SiToFp | CastOp::FpExt => to.encode(from.number(bits)),
        CastOp::FpTrunc => rounding.round(to, from.number(bits)),
        _ => return value,
    };
    Cell::derived(converted, &[value])
}

pub(crate) fn select(condition: Cell, a: Cell, b: Cell) -> Cell {
    let chosen = if condition.is_true() { a } else { b };
    let open = if condition.is_defined() { 0 } else { a.bits ^ b.bits | a.undefined | b.undefined };
    Cell { bits: chosen.bits, undefined: chosen.undefined | open }
}

/// What an atomic operation leaves in memory.
pub(crate) fn atomic(op: AtomicOp, ty: Scalar, old: Cell, operand: Cell) -> Cell {
    let apply = |op| binary(op, ty, old, operand, Rounding::EXACT);
    let keep_if = |predicate| select(compare(predicate, ty, old, operand, Rounding::EXACT), old, operand);
    let new = match op {
        AtomicOp::Exchange => operand,
        AtomicOp::Add => apply(BinaryOp::Add),
        AtomicOp::Sub => apply(BinaryOp::Sub),
        AtomicOp::And => apply(BinaryOp::And),
        AtomicOp::Nand => Cell { bits: !(old.bits & operand.bits), ..apply(BinaryOp::And) },
        AtomicOp::Or => apply(BinaryOp::Or),
        AtomicOp::Xor => apply(BinaryOp::Xor),
        AtomicOp::Max => keep_if(Predicate::Sgt),
        AtomicOp::Min => keep_if(Predicate::Slt),
        AtomicOp::UMax => keep_if(Predicate::Ugt),
        AtomicOp::UMin => keep_if(Predicate::Ult),
    };
    new.truncated(ty)
}

/// What a compare-and-exchange leaves in memory, and whether it found what it expected.
pub(crate) fn compare_exchange(ty: Scalar, old: Cell, expected: Cell, replacement: Cell) -> (Cell, Cell) {
    let found = compare(Predicate::Eq, ty, old, expected, Rounding::EXACT);
    (select(found, replacement, old), found)
}

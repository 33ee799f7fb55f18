//! Scalars: their types, and their bits with a record of which are undefined.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use dxil::ir::{Type, TypeId, Types};
use half::f16;
use rustc_hash::FxBuildHasher;

/// The type of a [`Cell`]. Pointers are 64-bit integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int(u8),
    Half,
    Float,
    Double,
}

impl Scalar {
    pub(crate) const WORD: Self = Self::Int(32);
    pub(crate) const POINTER: Self = Self::Int(64);

    pub(crate) fn of(types: &Types, ty: TypeId) -> Self {
        match types[ty] {
            Type::Half => Self::Half,
            Type::Float => Self::Float,
            Type::Double => Self::Double,
            Type::Int(bits) => Self::Int(bits.clamp(1, 64) as u8),
            _ => Self::POINTER,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits.into(),
            Self::Half => 16,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Self::Int(_))
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused) as i64 >> unused
    }

    /// The number that `bits` encodes. Integers count as signed.
    pub fn number(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).to_f64(),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
            Self::Int(_) => self.signed(bits) as f64,
        }
    }

    /// The bits of the value nearest to `number`; for integers, towards zero.
    pub(crate) fn encode(self, number: f64) -> u64 {
        match self {
            Self::Half => f16::from_f64(number).to_bits().into(),
            Self::Float => (number as f32).to_bits().into(),
            Self::Double => number.to_bits(),
            Self::Int(_) => number as i64 as u64 & self.mask(),
        }
    }
}

/// A scalar value, zero-extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub bits: u64,
    /// The bits that come from `undef` or from memory that was never written.
    pub undefined: u64,
}

impl Cell {
    pub(crate) const UNDEFINED: Self = Cell { bits: 0, undefined: u64::MAX };

    pub(crate) fn new(bits: impl Into<u64>) -> Self {
        Cell { bits: bits.into(), undefined: 0 }
    }

    /// A result that is wholly undefined if any bit of an operand is.
    pub(crate) fn derived(bits: u64, operands: &[Cell]) -> Self {
        Cell { bits, undefined: if operands.iter().all(|cell| cell.is_defined()) { 0 } else { u64::MAX } }
    }

    pub fn is_defined(self) -> bool {
        self.undefined == 0
    }

    pub(crate) fn word(self) -> u32 {
        self.bits as u32
    }

    pub(crate) fn is_true(self) -> bool {
        self.bits & 1 != 0
    }

    pub(crate) fn float(self) -> f64 {
        Scalar::Float.number(self.bits)
    }

    /// Applies a shift or a mask to the bits and to their record alike.
    pub(crate) fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Cell { bits: change(self.bits), undefined: change(self.undefined) }
    }

    pub(crate) fn truncated(self, ty: Scalar) -> Self {
        self.map(|bits| bits & ty.mask())
    }
}

/// A value with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Datum {
    pub ty: Scalar,
    pub cell: Cell,
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.ty {
            _ if !self.cell.is_defined() => write!(f, "undefined"),
            Scalar::Int(_) => write!(f, "{:#x}", self.cell.bits),
            Scalar::Double => write!(f, "{:?}", self.ty.number(self.cell.bits)),
            _ => write!(f, "{:?}", self.ty.number(self.cell.bits) as f32),
        }
    }
}

/// Random bits that depend on `key` alone.
pub(crate) fn scramble(key: impl Hash) -> u64 {
    // The finaliser of SplitMix64.
    let mut bits = FxBuildHasher.hash_one(key).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Random bits as a number from 0 up to 1.
pub(crate) fn fraction(random: u64) -> f64 {
    (random >> 11) as f64 / (1u64 << 53) as f64
}

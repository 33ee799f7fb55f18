//! Bit-fields, in the integers that hold them.

use hlsl::hir::BinaryOp;
use hlsl::types::{BitField, Scalar};

use super::function_builder::FunctionBuilder;
use crate::ffi::Value;

impl<'a> FunctionBuilder<'a> {
    /// The value of a bit-field in `unit`, which is a `scalar`.
    pub fn extract_bits(&self, unit: Value<'a>, scalar: Scalar, bits: BitField) -> Value<'a> {
        let b = self.b;
        let own = self.scalar_of(bits.ty);
        let value = if own.is_signed() {
            let raised = b.binary(
                BinaryOp::ShiftLeft,
                scalar,
                unit,
                b.int(scalar, (scalar.bits() - bits.offset - bits.width).into()),
            );
            b.binary(
                BinaryOp::ShiftRight,
                integer(true, scalar),
                raised,
                b.int(scalar, (scalar.bits() - bits.width).into()),
            )
        } else {
            let lowered =
                b.binary(BinaryOp::ShiftRight, integer(false, scalar), unit, b.int(scalar, bits.offset.into()));
            b.and(lowered, b.int(scalar, low_bits(bits.width)))
        };
        b.convert(value, integer(own.is_signed(), scalar), own)
    }

    /// `unit` with `value` in the bit-field.
    pub fn insert_bits(&self, unit: Value<'a>, scalar: Scalar, bits: BitField, value: Value<'a>) -> Value<'a> {
        let b = self.b;
        let value = b.and(b.convert(value, self.scalar_of(bits.ty), scalar), b.int(scalar, low_bits(bits.width)));
        let placed = b.binary(BinaryOp::ShiftLeft, scalar, value, b.int(scalar, bits.offset.into()));
        b.or(b.and(unit, b.int(scalar, !(low_bits(bits.width) << bits.offset))), placed)
    }
}

/// The integer type that is as wide as `like`.
fn integer(is_signed: bool, like: Scalar) -> Scalar {
    let widths =
        if is_signed { [Scalar::I16, Scalar::I32, Scalar::I64] } else { [Scalar::U16, Scalar::U32, Scalar::U64] };
    widths[like.bits() as usize / 32]
}

fn low_bits(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

//! HLSL's scalars as DXIL records them.

use dxil::program::ComponentType;

use crate::types::{Normalized, Scalar, ScalarClass};

/// The type that signatures and reflection give a scalar.
pub(super) fn component_type(scalar: Scalar, normalized: Option<Normalized>) -> ComponentType {
    use ComponentType::*;
    let by_width = match (scalar.class(), normalized) {
        _ if scalar == Scalar::PackedI8 => return PackedI8x4,
        _ if scalar == Scalar::PackedU8 => return PackedU8x4,
        (ScalarClass::Bool, _) => return Bool,
        (ScalarClass::Signed, _) => [I16, I32, I64],
        (ScalarClass::Unsigned, _) => [U16, U32, U64],
        (ScalarClass::Float, None) => [F16, F32, F64],
        (ScalarClass::Float, Some(Normalized::Signed)) => [SnormF16, SnormF32, SnormF64],
        (ScalarClass::Float, Some(Normalized::Unsigned)) => [UnormF16, UnormF32, UnormF64],
    };
    by_width[scalar.bits() as usize / 32]
}

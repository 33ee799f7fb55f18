//! The DXIL operations whose results depend on their operands alone.
//!
//! It shares no code with the compiler's constant folder, so that each checks the other.

use dxil::Op;
use half::f16;
use smallvec::{SmallVec, smallvec};

use crate::arithmetic::Rounding;
use crate::{Cell, Scalar};

/// The results of `op`, or `None` if it is not such an operation. `ty` is its overload, or else the type of its first operand.
pub(crate) fn evaluate(op: Op, ty: Scalar, operands: &[Cell], rounding: Rounding) -> Option<SmallVec<[u64; 4]>> {
    let bits = |index: usize| operands[index].bits;
    let wide = |value: u64| smallvec![value >> 32, value];
    Some(match op {
        Op::IMul => wide((ty.signed(bits(0)) * ty.signed(bits(1))) as u64),
        Op::UMul => wide(bits(0) * bits(1)),
        Op::UDiv => [u64::checked_div, u64::checked_rem].map(|f| f(bits(0), bits(1)).unwrap_or(u64::MAX))[..].into(),
        Op::UAddc => smallvec![bits(0) + bits(1), (bits(0) + bits(1)) >> 32],
        Op::USubb => smallvec![bits(0).wrapping_sub(bits(1)), (bits(0) < bits(1)).into()],
        Op::SplitDouble => smallvec![bits(0), bits(0) >> 32],
        Op::Unpack4x8 => bytes(bits(1), bits(0) == 1).map(|byte| byte as u64)[..].into(),
        _ => smallvec![float(op, ty, operands, rounding).or_else(|| integer(op, ty, operands))?],
    })
}

fn float(op: Op, ty: Scalar, operands: &[Cell], rounding: Rounding) -> Option<u64> {
    let at = |index: usize| ty.number(operands[index].bits);
    let x = ty.number(operands.first()?.bits);
    let rounded = |number| ty.number(rounding.round(ty, number));
    let number = match op {
        Op::FAbs => return Some(operands[0].bits & ty.mask() >> 1),
        Op::IsNaN => return Some(x.is_nan().into()),
        Op::IsInf => return Some(x.is_infinite().into()),
        Op::IsFinite => return Some(x.is_finite().into()),
        Op::IsNormal if ty == Scalar::Half => return Some(f16::from_f64(x).is_normal().into()),
        Op::IsNormal => return Some((x as f32).is_normal().into()),
        Op::LegacyF32ToF16 => return Some(rounding.round(Scalar::Half, x)),
        Op::LegacyF16ToF32 => return Some(Scalar::Float.encode(Scalar::Half.number(operands[0].bits))),
        Op::LegacyDoubleToFloat => return Some(Scalar::Float.encode(x)),
        Op::LegacyDoubleToSInt32 => return Some(x as i32 as u64),
        Op::LegacyDoubleToUInt32 => return Some((x as u32).into()),
        Op::Saturate if x > 0.0 => x.min(1.0),
        Op::Saturate => 0.0,
        Op::Cos => x.cos(),
        Op::Sin => x.sin(),
        Op::Tan => x.tan(),
        Op::Acos => x.acos(),
        Op::Asin => x.asin(),
        Op::Atan => x.atan(),
        Op::Hcos => x.cosh(),
        Op::Hsin => x.sinh(),
        Op::Htan => x.tanh(),
        Op::Exp => x.exp2(),
        Op::Log => x.log2(),
        Op::Frc => x - x.floor(),
        Op::Sqrt => x.sqrt(),
        Op::Rsqrt => x.sqrt().recip(),
        Op::Round_ne => x.round_ties_even(),
        Op::Round_ni => x.floor(),
        Op::Round_pi => x.ceil(),
        Op::Round_z => x.trunc(),
        Op::FMax => x.max(at(1)),
        Op::FMin => x.min(at(1)),
        Op::FMad => rounded(product(x, at(1), rounding)) + at(2),
        Op::Fma => x.mul_add(at(1), at(2)),
        Op::Dot2 | Op::Dot3 | Op::Dot4 | Op::FDot => {
            let length = operands.len() / 2;
            let products = (0..length).map(|index| rounded(product(at(index), at(length + index), rounding)));
            products.reduce(|sum, product| rounded(sum + product))?
        }
        Op::Dot2AddHalf => {
            let half = |index: usize| Scalar::Half.number(operands[index].bits);
            x + rounded(half(1) * half(3) + half(2) * half(4))
        }
        _ => return None,
    };
    Some(rounding.round(ty, number))
}

/// A compiler may drop a product with zero, even where the other factor turns out not to be finite.
fn product(x: f64, y: f64, rounding: Rounding) -> f64 {
    if (x == 0.0 || y == 0.0) && rounding.deviates(0) { 0.0 } else { x * y }
}

fn bytes(packed: u64, signed: bool) -> [i64; 4] {
    (packed as u32).to_le_bytes().map(|byte| if signed { (byte as i8).into() } else { byte.into() })
}

fn integer(op: Op, ty: Scalar, operands: &[Cell]) -> Option<u64> {
    let at = |index: usize| operands[index].bits;
    let x = operands.first()?.bits;
    let signed = |index| ty.signed(at(index));
    let from_top = |bits: u64| if bits == 0 { u64::MAX } else { (bits.leading_zeros() + ty.bits() - 64).into() };
    Some(match op {
        Op::Bfrev => x.reverse_bits() >> (64 - ty.bits()),
        Op::Countbits => x.count_ones().into(),
        Op::FirstbitLo if x == 0 => u64::MAX,
        Op::FirstbitLo => x.trailing_zeros().into(),
        Op::FirstbitSHi if signed(0) < 0 => from_top(!x & ty.mask()),
        Op::FirstbitHi | Op::FirstbitSHi => from_top(x),
        Op::IMax => signed(0).max(signed(1)) as u64,
        Op::IMin => signed(0).min(signed(1)) as u64,
        Op::UMax => x.max(at(1)),
        Op::UMin => x.min(at(1)),
        Op::IMad | Op::UMad => x.wrapping_mul(at(1)).wrapping_add(at(2)),
        Op::Msad => {
            let pairs = bytes(x, false).into_iter().zip(bytes(at(1), false)).filter(|&(reference, _)| reference != 0);
            at(2) + pairs.map(|(reference, source)| reference.abs_diff(source)).sum::<u64>()
        }
        Op::Ibfe | Op::Ubfe if x & 31 == 0 => 0,
        Op::Ibfe => Scalar::Int(x as u8 & 31).signed((signed(2) >> (at(1) & 31)) as u64) as u64,
        Op::Ubfe => at(2) >> (at(1) & 31) & Scalar::Int(x as u8 & 31).mask(),
        Op::Bfi => {
            let field = ((1 << (x & 31)) - 1) << (at(1) & 31);
            at(2) << (at(1) & 31) & field | at(3) & !field
        }
        Op::MakeDouble => x | at(1) << 32,
        Op::BitcastI16toF16 | Op::BitcastI32toF32 | Op::BitcastI64toF64 => x,
        Op::BitcastF16toI16 | Op::BitcastF32toI32 | Op::BitcastF64toI64 => x,
        Op::Dot4AddI8Packed | Op::Dot4AddU8Packed => {
            let [a, b] = [1, 2].map(|index| bytes(at(index), op == Op::Dot4AddI8Packed));
            (signed(0) + (0..4).map(|index| a[index] * b[index]).sum::<i64>()) as u64
        }
        Op::VectorReduceAnd => operands.iter().fold(u64::MAX, |all, cell| all & cell.bits),
        Op::VectorReduceOr => operands.iter().fold(0, |any, cell| any | cell.bits),
        Op::Pack4x8 => (1..5).rev().fold(0, |packed, index| {
            let byte = match at(0) {
                1 => signed(index).clamp(0, 255),
                2 => signed(index).clamp(-128, 127),
                _ => signed(index),
            };
            packed << 8 | byte as u64 & 0xff
        }),
        _ => return None,
    })
}

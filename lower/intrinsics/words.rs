//! The scalars in which buffers and textures carry HLSL's.

use hlsl::layout::scalar_size;
use hlsl::types::Scalar;

use super::bits;
use crate::ffi::Value;
use crate::lower::builder::Builder;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::value::Parts;

/// The mask of the first `count` values of a load or store.
pub fn mask<'a>(b: &Builder<'a>, count: u32) -> Value<'a> {
    b.i8((1 << count) - 1)
}

/// How the operations on a resource carry one kind of scalar.
#[derive(Clone, Copy)]
pub struct Words {
    scalar: Scalar,
    /// The overload of the operations.
    pub word: Scalar,
}

impl Words {
    /// In a structured or byte-address buffer, where a minimum precision takes 32 bits.
    pub fn raw(cx: &FunctionBuilder, scalar: Scalar) -> Self {
        match scalar.bits() {
            64 if cx.model.at_least(3) => Self { scalar, word: scalar },
            _ => Self::loaded(scalar),
        }
    }

    /// In a load from a texture or a typed buffer. DXC loads a minimum precision as 32 bits, though it stores 16.
    pub fn loaded(scalar: Scalar) -> Self {
        match scalar.is_min_precision() {
            true => Self { scalar, word: if scalar.is_float() { Scalar::F32 } else { Scalar::U32 } },
            false => Self::typed(scalar),
        }
    }

    /// In a texture or a typed buffer.
    pub fn typed(scalar: Scalar) -> Self {
        Self { scalar, word: if scalar == Scalar::Bool || scalar.bits() == 64 { Scalar::U32 } else { scalar } }
    }

    pub fn size(self) -> u32 {
        scalar_size(self.word)
    }

    pub fn per_value(self) -> u32 {
        scalar_size(self.scalar) / self.size()
    }

    /// The scalar, or the whole vector, at a position in the result of a load.
    pub fn value<'a>(self, b: &Builder<'a>, loaded: Value<'a>, position: u32) -> Value<'a> {
        match self.per_value() {
            1 => b.convert(b.extract(loaded, position), self.word, self.scalar),
            _ => bits::join(b, self.scalar, b.extract(loaded, 2 * position), b.extract(loaded, 2 * position + 1)),
        }
    }

    /// What is stored for a scalar or a whole vector.
    pub fn of<'a>(self, b: &Builder<'a>, value: Value<'a>) -> Parts<'a> {
        match self.per_value() {
            1 => Parts::from_elem(b.convert(value, self.scalar, self.word), 1),
            _ => Parts::from_slice(&bits::split(b, self.scalar, value)),
        }
    }
}

//! Sizes and alignments under DXIL's two data layouts.

use super::{Module, Type, TypeId};

pub(crate) const MIN_PRECISION_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
pub(crate) const NATIVE_16_BIT_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

impl Module {
    /// The module's `target datalayout`.
    pub(crate) fn data_layout(&self) -> &'static str {
        if self.native_16_bit { NATIVE_16_BIT_LAYOUT } else { MIN_PRECISION_LAYOUT }
    }

    /// The bytes from one element of an array of `ty` to the next.
    pub fn size_of(&self, ty: TypeId) -> u64 {
        self.size_and_alignment(ty).0
    }

    /// In bytes, under the module's data layout.
    pub fn align_of(&self, ty: TypeId) -> u64 {
        self.size_and_alignment(ty).1
    }

    fn size_and_alignment(&self, ty: TypeId) -> (u64, u64) {
        let repeated = |element, length: u64| {
            let (size, align) = self.size_and_alignment(element);
            (size.saturating_mul(length), align)
        };
        let align_up = |size: u64, align| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        match &self.types[ty] {
            Type::Int(8) if self.native_16_bit => (1, 1),
            Type::Half | Type::Int(16) if self.native_16_bit => (2, 2),
            Type::Double | Type::Int(64) => (8, 8),
            Type::Half | Type::Float | Type::Int(_) | Type::Pointer { .. } => (4, 4),
            Type::Array { element, length } => repeated(*element, *length),
            // Unlike in LLVM, a vector is laid out as an array.
            Type::Vector { element, length } => repeated(*element, u64::from(*length)),
            Type::Struct { fields, packed, .. } => {
                let mut size = 0;
                let mut align = 1;
                for &field in fields {
                    let (field_size, field_align) = self.size_and_alignment(field);
                    let field_align = if *packed { 1 } else { field_align };
                    size = align_up(size, field_align).saturating_add(field_size);
                    align = align.max(field_align);
                }
                (align_up(size, align), align)
            }
            Type::Void | Type::Label | Type::Metadata | Type::Opaque { .. } | Type::Function { .. } => (0, 1),
        }
    }
}

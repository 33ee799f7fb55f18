//! The types of the data in buffers, as reflection shows them.

use std::sync::Arc;

use super::coded_enum;

coded_enum! {
    /// A scalar type with its sign and normalisation, which the IR's types lack.
    #[derive(Default)]
    pub enum ComponentType {
        /// The resource has no format.
        #[default]
        Invalid,
        /// 32 bits in memory.
        Bool,
        /// `int16_t` or `min16int`
        I16,
        /// `uint16_t` or `min16uint`
        U16,
        /// `int`
        I32,
        /// `uint`
        U32,
        /// `int64_t`
        I64,
        /// `uint64_t`
        U64,
        /// `float16_t` or `min16float`
        F16,
        /// `float`
        F32,
        /// `double`
        F64,
        /// `snorm half`
        SnormF16,
        /// `unorm half`
        UnormF16,
        /// `snorm float`
        SnormF32,
        /// `unorm float`
        UnormF32,
        /// `snorm double`
        SnormF64,
        /// `unorm double`
        UnormF64,
        /// `int8_t4_packed`
        PackedI8x4,
        /// `uint8_t4_packed`
        PackedU8x4,
    }
}

impl ComponentType {
    /// The width in memory when 16-bit types are native.
    pub fn bits(self) -> u32 {
        use ComponentType::*;
        match self {
            I16 | U16 | F16 | SnormF16 | UnormF16 => 16,
            I64 | U64 | F64 | SnormF64 | UnormF64 => 64,
            _ => 32,
        }
    }

    /// The `D3D_MIN_PRECISION` of the type when 16-bit types are not native.
    pub fn min_precision_code(self) -> u32 {
        match self {
            Self::F16 => 1,
            Self::I16 => 4,
            Self::U16 => 5,
            _ => 0,
        }
    }

    /// Whether it is a float of any width, normalised or not.
    pub fn is_float(self) -> bool {
        (Self::F16..=Self::UnormF64).contains(&self)
    }
}

/// The type of a variable in a buffer, or of a buffer's element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DataType {
    /// Also an enum, as its underlying integer.
    Scalar(ComponentType),
    /// With its length.
    Vector(ComponentType, u32),
    /// Its sizes are as HLSL writes them, whatever the orientation.
    Matrix {
        /// Of every element.
        component: ComponentType,
        /// The `3` of `float3x4`.
        rows: u32,
        /// The `4` of `float3x4`.
        columns: u32,
        /// Whether the elements of a row lie together.
        row_major: bool,
    },
    /// The element and the length.
    Array(Box<DataType>, u32),
    /// Shared, since nested structs can repeat one very often.
    Struct(Arc<StructLayout>),
}

/// A struct with the offsets that it has in a constant buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructLayout {
    /// The name in the module, such as `struct.Light`.
    pub name: String,
    /// The size in a constant buffer.
    pub size: u32,
    /// In order of declaration, which `packoffset` can make differ from that of the offsets.
    pub fields: Vec<FieldLayout>,
}

/// A member of a struct, or a variable of a constant buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldLayout {
    /// As in the source.
    pub name: String,
    /// For bit-fields, that of their word.
    pub ty: DataType,
    /// The offset in a constant buffer.
    pub offset: u32,
    /// As written, index included.
    pub semantic: Option<String>,
    /// Whether the program reads this variable of a constant buffer. Derived from the final instructions.
    pub used: bool,
    /// The bit-fields that share this word, from its lowest bit.
    pub bit_fields: Vec<BitField>,
}

/// Some bits of a field's word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitField {
    /// As in the source.
    pub name: String,
    /// Its declared type.
    pub component: ComponentType,
    /// In bits.
    pub width: u32,
}

impl DataType {
    /// The type without its array dimensions.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            _ => self,
        }
    }

    /// The scalar type of anything but a struct or an array of structs.
    pub fn component(&self) -> Option<ComponentType> {
        match *self.innermost() {
            Self::Scalar(component) | Self::Vector(component, _) | Self::Matrix { component, .. } => Some(component),
            _ => None,
        }
    }
}

impl FieldLayout {
    /// A plain field that is not yet known to be used.
    pub fn new(name: String, ty: DataType, offset: u32) -> Self {
        Self { name, ty, offset, semantic: None, used: false, bit_fields: Vec::new() }
    }
}

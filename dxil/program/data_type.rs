//! The types of the data in buffers, as reflection shows them.

use std::sync::Arc;

use super::coded_enum;

coded_enum! {
    /// A scalar type with its sign and normalisation, which the IR's types lack.
    #[derive(Default)]
    pub enum ComponentType {
        #[default]
        Invalid,
        Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64, SnormF16, UnormF16, SnormF32, UnormF32, SnormF64,
        UnormF64, PackedI8x4, PackedU8x4,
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

    pub fn is_float(self) -> bool {
        (Self::F16..=Self::UnormF64).contains(&self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DataType {
    Scalar(ComponentType),
    Vector(ComponentType, u32),
    Matrix { component: ComponentType, rows: u32, columns: u32, row_major: bool },
    Array(Box<DataType>, u32),
    Struct(Arc<StructLayout>),
}

/// A struct with the offsets that it has in a constant buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructLayout {
    /// The name in the module, such as `struct.Light`.
    pub name: String,
    /// The size in a constant buffer.
    pub size: u32,
    pub fields: Vec<FieldLayout>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldLayout {
    pub name: String,
    pub ty: DataType,
    /// The offset in a constant buffer.
    pub offset: u32,
    pub semantic: Option<String>,
    /// Whether the program reads this variable of a constant buffer. Derived from the final instructions.
    pub used: bool,
    /// The bit-fields that share this word, from its lowest bit.
    pub bit_fields: Vec<BitField>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitField {
    pub name: String,
    pub component: ComponentType,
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
    pub fn new(name: String, ty: DataType, offset: u32) -> Self {
        Self { name, ty, offset, semantic: None, used: false, bit_fields: Vec::new() }
    }
}

//! `ID3D12ShaderReflectionType`

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::LazyLock;

use dxil::program::ComponentType;
use dxil::reflect::{Layout, Member, Shape};

use super::c_string;
use crate::com::{Code, Out, Outcome, Table, Text, table};

/// `D3D_SHADER_VARIABLE_CLASS`
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
enum TypeClass {
    Scalar,
    Vector,
    RowMajorMatrix,
    ColumnMajorMatrix,
    Struct = 5,
    BitField = 8,
}

/// `D3D12_SHADER_TYPE_DESC`
#[repr(C)]
struct Description {
    class: TypeClass,
    component: u32,
    rows: u32,
    columns: u32,
    elements: u32,
    members: u32,
    offset: u32,
    name: *const c_char,
}

#[repr(C)]
#[derive(Clone)]
pub struct Type {
    table: Table,
    name: CString,
    class: TypeClass,
    /// `D3D_SHADER_VARIABLE_TYPE`
    component: u32,
    rows: u32,
    /// Of a struct, how many scalars it has.
    columns: u32,
    /// All dimensions of an array as one, or zero.
    elements: u32,
    offset: u32,
    members: Vec<(CString, Type)>,
}

pub static INVALID: LazyLock<Type> = LazyLock::new(Type::void);

/// The `D3D_SHADER_VARIABLE_TYPE` of a scalar, and its name.
fn scalar(component: ComponentType, native_16bit: bool) -> (u32, &'static str) {
    use ComponentType::*;
    match (component, native_16bit) {
        (Bool, _) => (1, "bool"),
        (I32, _) => (2, "int"),
        (F32 | SnormF32 | UnormF32, _) => (3, "float"),
        (U32 | PackedI8x4 | PackedU8x4, _) => (19, "uint"),
        (F64 | SnormF64 | UnormF64, _) => (39, "double"),
        (F16 | SnormF16 | UnormF16, false) => (54, "min16float"),
        (I16, false) => (56, "min16int"),
        (U16, false) => (57, "min16uint"),
        (I16, true) => (58, "int16_t"),
        (U16, true) => (59, "uint16_t"),
        (F16 | SnormF16 | UnormF16, true) => (60, "float16_t"),
        (I64, _) => (61, "int64_t"),
        (U64, _) => (62, "uint64_t"),
        (Invalid, _) => (0, ""),
    }
}

impl Type {
    const TABLE: Table = table![
        Self::describe,
        Self::member_at,
        Self::member_named,
        Self::member_name,
        Self::is_equal,
        Self::no_type,                          // GetSubType
        Self::no_type,                          // GetBaseClass
        |_: &Self| 0u32,                        // GetNumInterfaces
        |this: &Self, _: u32| this.no_type(),   // GetInterfaceByIndex
        Self::is_equal,                         // IsOfType
        |_: &Self, _: *const Self| Code::FALSE, // ImplementsInterface
    ];

    /// The type of what a container does not describe.
    pub fn void() -> Self {
        let (name, members) = Default::default();
        let class = TypeClass::Scalar;
        Self { table: Self::TABLE, name, class, component: 0, rows: 0, columns: 0, elements: 0, offset: 0, members }
    }

    pub fn new(layout: &Layout, native_16bit: bool) -> Self {
        let numeric = |class, component, rows, columns, suffix: String| {
            let (component, name) = scalar(component, native_16bit);
            // FXC's name for a lone uint, which DXC keeps.
            let name = if name == "uint" && suffix.is_empty() { "dword" } else { name };
            Self { name: c_string(&(name.to_owned() + &suffix)), class, component, rows, columns, ..Self::void() }
        };
        match layout.shape {
            Shape::Scalar { component } => numeric(TypeClass::Scalar, component, 1, 1, String::new()),
            Shape::Vector { component, length } => numeric(TypeClass::Vector, component, 1, length, length.to_string()),
            Shape::Matrix { component, rows, columns, row_major, .. } => {
                let class = if row_major { TypeClass::RowMajorMatrix } else { TypeClass::ColumnMajorMatrix };
                numeric(class, component, rows, columns, format!("{rows}x{columns}"))
            }
            Shape::Array { length, ref element, .. } => Self::new(element, native_16bit).repeated(length),
            Shape::Struct { ref name, ref members } => {
                let members: Vec<_> = members
                    .iter()
                    .map(|member| (c_string(&member.name), Self::of_member(member, native_16bit)))
                    .collect();
                let columns = members.iter().map(|(_, member)| member.scalar_count()).fold(0, u32::saturating_add);
                Self { name: c_string(name), class: TypeClass::Struct, rows: 1, columns, members, ..Self::void() }
            }
        }
    }

    pub fn repeated(self, length: u32) -> Self {
        Self { elements: self.elements.max(1).saturating_mul(length), ..self }
    }

    /// The bit-fields in a word are its members, with their widths as columns and their offsets in bits.
    fn of_member(member: &Member, native_16bit: bool) -> Self {
        let word = Self::new(&member.layout, native_16bit);
        let bit_fields = member.bit_fields.iter().scan(0u32, |next, &(ref name, width)| {
            let offset = std::mem::replace(next, next.saturating_add(width));
            Some((c_string(name), Self { class: TypeClass::BitField, columns: width, offset, ..word.clone() }))
        });
        let bit_fields: Vec<_> = bit_fields.collect();
        let mut ty = Self { offset: member.offset, ..word };
        ty.members.extend(bit_fields);
        ty
    }

    fn scalar_count(&self) -> u32 {
        self.rows.saturating_mul(self.columns).saturating_mul(self.elements.max(1))
    }

    fn describe(&self, out: Out<Description>) -> Outcome {
        if ptr::eq(self, &*INVALID) {
            return Err(Code::FAIL);
        }
        let &Self { class, component, rows, columns, elements, offset, .. } = self;
        let (members, name) = (self.members.len() as u32, self.name.as_ptr());
        out.set(Description { class, component, rows, columns, elements, members, offset, name })
    }

    fn member_at(&self, index: u32) -> *const Self {
        self.members.get(index as usize).map_or(&*INVALID, |(_, member)| member)
    }

    fn member_named(&self, name: Text) -> *const Self {
        let found = self.members.iter().find(|(other, _)| Some(other.as_c_str()) == name.get());
        // Callers of DXC test this one look-up for null.
        found.map_or(ptr::null(), |(_, member)| member)
    }

    fn member_name(&self, index: u32) -> *const c_char {
        self.members.get(index as usize).map_or(ptr::null(), |(name, _)| name.as_ptr())
    }

    fn is_equal(&self, other: *const Self) -> Code {
        if ptr::eq(self, other) { Code::OK } else { Code::FALSE }
    }

    fn no_type(&self) -> *const Self {
        ptr::null()
    }
}

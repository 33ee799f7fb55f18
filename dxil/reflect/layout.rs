//! The sizes and offsets of the data in buffers.

use serde::{Deserialize, Serialize};

use crate::metadata::Malformed;
use crate::program::{ComponentType, DataType, FieldLayout, Resource, ResourceKind, StructLayout};

const ROW_SIZE: u32 = 16;
/// The most members that a buffer's type may expand to. Nested structs can repeat one exponentially often.
const MAX_MEMBERS: u32 = 1 << 20;

/// A type with the sizes and offsets that it has in one kind of buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// In a constant buffer this ends at the last byte in use.
    pub size: u32,
    /// In JSON, its fields stand beside `size`.
    #[serde(flatten)]
    pub shape: Shape,
}

/// What a type is made of. Offsets and strides are in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    /// Also an enum, as its underlying integer.
    Scalar {
        /// A `bool` takes four bytes.
        component: ComponentType,
    },
    /// Its components lie together.
    Vector {
        /// Of every element.
        component: ComponentType,
        /// The `3` of `float3`.
        length: u32,
    },
    /// `stride` is the distance between rows if `row_major`, else between columns.
    Matrix {
        /// Of every element.
        component: ComponentType,
        /// The `3` of `float3x4`.
        rows: u32,
        /// The `4` of `float3x4`.
        columns: u32,
        /// Whether the elements of a row lie together.
        row_major: bool,
        /// A multiple of 16 in a constant buffer.
        stride: u32,
    },
    /// Of one dimension; further ones are in the element.
    Array {
        /// The number of elements.
        length: u32,
        /// From one element to the next; a multiple of 16 in a constant buffer.
        stride: u32,
        /// Its size leaves out the padding that follows it.
        element: Box<Layout>,
    },
    /// Also all the variables of a constant buffer.
    Struct {
        /// Without the `struct.` or `class.` that the module has.
        name: String,
        /// In order of declaration.
        members: Vec<Member>,
    },
}

/// A field of a struct, or a variable of a constant buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Empty for a word of bit-fields.
    pub name: String,
    /// From the start of the struct.
    pub offset: u32,
    /// Whether the program reads it; known only for the variables of a constant or texture buffer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub used: Option<bool>,
    /// The name and width of each bit-field in the word, from its lowest bit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bit_fields: Vec<(String, u32)>,
    /// Called `type` in JSON.
    #[serde(rename = "type")]
    pub layout: Layout,
}

impl Layout {
    /// The contents of a resource; none if it has none, or if the container does not say.
    pub fn of(resource: &Resource, native_16bit: bool) -> Result<Option<Self>, Malformed> {
        let Some(contents) = &resource.contents else { return Ok(None) };
        let in_rows = matches!(resource.properties.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        let mut measurer = Measurer { in_rows, native_16bit, members_left: MAX_MEMBERS };
        let too_big = || Malformed(format!("the type of `{}` has more than {MAX_MEMBERS} members", resource.name));
        let (mut layout, _) = measurer.layout(contents).ok_or_else(too_big)?;
        if let (Shape::Struct { members, .. }, DataType::Struct(variables), true) =
            (&mut layout.shape, contents, in_rows)
        {
            // DXC does not record the use of a buffer's only variable.
            let is_alone = members.len() == 1;
            members
                .iter_mut()
                .zip(&variables.fields)
                .for_each(|(member, field)| member.used = Some(field.used || is_alone));
            layout.size = variables.size;
        }
        Ok(Some(layout))
    }
}

struct Measurer {
    in_rows: bool,
    native_16bit: bool,
    members_left: u32,
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Measurer {
    fn component_size(&self, component: ComponentType) -> u32 {
        (component.bits() / 8).max(if self.native_16bit { 2 } else { 4 })
    }

    /// The stride and total size of `count` things of `size` bytes.
    fn repeat(&self, size: u32, count: u32) -> (u32, u32) {
        let stride = if self.in_rows { align(size, ROW_SIZE) } else { size };
        (stride, stride.saturating_mul(count.saturating_sub(1)).saturating_add(size))
    }

    /// The layout, and its alignment outside constant buffers.
    fn layout(&mut self, ty: &DataType) -> Option<(Layout, u32)> {
        let scalar = ty.component().map_or(1, |component| self.component_size(component));
        let (size, shape, alignment) = match *ty {
            DataType::Scalar(component) => (scalar, Shape::Scalar { component }, scalar),
            DataType::Vector(component, length) => {
                (scalar.saturating_mul(length), Shape::Vector { component, length }, scalar)
            }
            DataType::Matrix { component, rows, columns, row_major } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let (stride, size) = self.repeat(scalar.saturating_mul(length), count);
                (size, Shape::Matrix { component, rows, columns, row_major, stride }, scalar)
            }
            DataType::Array(ref element, length) => {
                let (element, alignment) = self.layout(element)?;
                let (stride, size) = self.repeat(element.size, length);
                (size, Shape::Array { length, stride, element: Box::new(element) }, alignment)
            }
            DataType::Struct(ref layout) => return self.structure(layout),
        };
        Some((Layout { size, shape }, alignment))
    }

    fn structure(&mut self, described: &StructLayout) -> Option<(Layout, u32)> {
        let mut members = Vec::new();
        let mut end = 0;
        let mut alignment = 1;
        for FieldLayout { name, ty, offset, bit_fields, .. } in &described.fields {
            self.members_left = self.members_left.checked_sub(1)?;
            let (layout, member_alignment) = self.layout(ty)?;
            let offset = if self.in_rows { *offset } else { align(end, member_alignment) };
            end = offset.saturating_add(layout.size);
            alignment = alignment.max(member_alignment);
            let bit_fields = bit_fields.iter().map(|bits| (bits.name.clone(), bits.width)).collect();
            members.push(Member { name: name.clone(), offset, used: None, bit_fields, layout });
        }
        let name = ["struct.", "class."].iter().find_map(|prefix| described.name.strip_prefix(prefix));
        let shape = Shape::Struct { name: name.unwrap_or(&described.name).to_owned(), members };
        Some((Layout { size: if self.in_rows { end } else { align(end, alignment) }, shape }, alignment))
    }
}

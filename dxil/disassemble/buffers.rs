//! Comments on the layouts of buffers.

use super::Comments;
use crate::metadata::Malformed;
use crate::program::{ComponentType, DataType, Program, Resource, ResourceKind};
use crate::reflect::{Layout, Member, Shape};

pub(super) fn definitions(program: &Program, comments: &mut Comments) -> Result<(), Malformed> {
    let mut layouts = Layouts { native_16_bit: program.options.native_16bit, lines: Vec::new() };
    for (_, resource @ Resource { name, properties, contents, .. }) in program.resources.iter() {
        let (title, variable) = match properties.kind {
            ResourceKind::ConstantBuffer => ("cbuffer", name.as_str()),
            ResourceKind::TextureBuffer => ("tbuffer", name.as_str()),
            ResourceKind::StructuredBuffer => ("Resource bind info for", "$Element"),
            _ => continue,
        };
        layouts.lines.extend([format!("{title} {name}"), "{".into(), String::new()]);
        match contents.as_ref().zip(Layout::of(resource, layouts.native_16_bit)?) {
            Some((ty, layout)) => layouts.field(ty, &layout, variable, 0, 2, Some(properties.size)),
            None => layouts.lines.push(format!("  [{} x i8] (type annotation not present)", properties.size)),
        }
        layouts.lines.extend([String::new(), "}".into(), String::new()]);
    }
    comments.heading("Buffer Definitions:");
    comments.lines(layouts.lines);
    Ok(())
}

/// The members of a struct, or of the elements of an array of structs.
fn members(layout: &Layout) -> &[Member] {
    match &layout.shape {
        Shape::Array { element, .. } => members(element),
        Shape::Struct { members, .. } => members,
        _ => &[],
    }
}

struct Layouts {
    native_16_bit: bool,
    lines: Vec<String>,
}

impl Layouts {
    /// `ty` has the names as the module spells them, and `layout` has the offsets.
    fn field(&mut self, mut ty: &DataType, layout: &Layout, name: &str, offset: u64, indent: usize, size: Option<u32>) {
        let mut declarator = name.to_owned();
        let margin = " ".repeat(indent);
        let type_name = loop {
            match ty {
                DataType::Array(element, length) => {
                    declarator += &format!("[{length}]");
                    ty = element;
                }
                DataType::Scalar(component) => break self.scalar_name(*component).into(),
                DataType::Vector(component, length) => break format!("{}{length}", self.scalar_name(*component)),
                DataType::Matrix { component, rows, columns, row_major } => {
                    let major = if *row_major { "row" } else { "column" };
                    break format!("{major}_major {}{rows}x{columns}", self.scalar_name(*component));
                }
                DataType::Struct(described) => {
                    self.lines.extend([
                        format!("{margin}struct {}", described.name),
                        format!("{margin}{{"),
                        String::new(),
                    ]);
                    for (field, member) in described.fields.iter().zip(members(layout)) {
                        let offset = offset + u64::from(member.offset);
                        self.field(&field.ty, &member.layout, &field.name, offset, indent + 4, None);
                    }
                    self.lines.push(margin.clone());
                    break "}".into();
                }
            }
        };
        let suffix = size.map(|size| format!(" Size: {size:5}")).unwrap_or_default();
        self.lines.push(format!("{:52}; Offset:{offset:5}{suffix}", format!("{margin}{type_name} {declarator};")));
        self.lines.extend((matches!(ty, DataType::Struct(_)) && size.is_none()).then(String::new));
    }

    fn scalar_name(&self, component: ComponentType) -> &'static str {
        let narrow = |native, minimum| if self.native_16_bit { native } else { minimum };
        match component {
            ComponentType::Invalid => "unknown",
            ComponentType::Bool => "bool",
            ComponentType::I16 => narrow("int16_t", "min16i"),
            ComponentType::U16 => narrow("uint16_t", "min16ui"),
            ComponentType::I32 => "int",
            ComponentType::U32 => "uint",
            ComponentType::I64 => "int64_t",
            ComponentType::U64 => "uint64_t",
            ComponentType::F16 | ComponentType::SnormF16 | ComponentType::UnormF16 => narrow("half", "min16float"),
            ComponentType::F32 | ComponentType::SnormF32 | ComponentType::UnormF32 => "float",
            ComponentType::F64 | ComponentType::SnormF64 | ComponentType::UnormF64 => "double",
            ComponentType::PackedI8x4 => "int8_t4_packed",
            ComponentType::PackedU8x4 => "uint8_t4_packed",
        }
    }
}

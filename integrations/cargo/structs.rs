//! Writes `#[repr(C)]` structs whose every byte, padding included, is where a buffer has it.

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::formats::{Binding, Layout, Member, Shape};
use crate::names::Names;

/// A constant buffer is a whole number of these.
const ROW_SIZE: u32 = 16;

/// The structs of one shader.
pub(crate) struct Structs {
    names: Names,
    written: Vec<(Layout, RustType)>,
    text: String,
}

#[derive(Clone)]
struct RustType {
    spelling: String,
    alignment: u32,
}

struct Field {
    name: String,
    documentation: String,
    spelling: String,
}

impl Structs {
    pub fn new() -> Self {
        Self { names: Names::new(&[]), written: Vec::new(), text: String::new() }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Writes the structs that a resource holds.
    pub fn add_contents(&mut self, binding: &Binding) {
        match (&binding.contents, binding.kind.as_str()) {
            (Some(Layout { size, shape: Shape::Struct { members, .. } }), "constant_buffer" | "texture_buffer") => {
                self.write_struct(&binding.name, members, size.next_multiple_of(ROW_SIZE));
            }
            (Some(element), _) => drop(self.rust_type(element)),
            (None, _) => {}
        }
    }

    fn rust_type(&mut self, layout: &Layout) -> RustType {
        match &layout.shape {
            Shape::Scalar { component } => scalar(component, layout.size),
            Shape::Vector { component, length } => array(scalar(component, layout.size / length), *length, 0),
            &Shape::Matrix { ref component, rows, columns, row_major, stride } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let vector_size = layout.size - stride * (count - 1);
                array(array(scalar(component, vector_size / length), length, 0), count, stride - vector_size)
            }
            Shape::Array { length, stride, element } => array(self.rust_type(element), *length, stride - element.size),
            Shape::Struct { name, members } => match self.written.iter().find(|(other, _)| other == layout) {
                Some((_, known)) => known.clone(),
                None => {
                    let written = self.write_struct(name, members, layout.size);
                    self.written.push((layout.clone(), written.clone()));
                    written
                }
            },
        }
    }

    fn write_struct(&mut self, hlsl_name: &str, members: &[Member], size: u32) -> RustType {
        let name = self.names.add(hlsl_name, str::to_upper_camel_case);
        let (fields, natural_alignment) = self.fields(members, size);
        // In a cbuffer a struct ends with its last member, where Rust would round its size up.
        let alignment = natural_alignment.min(1 << size.trailing_zeros().min(3));
        let packing = if alignment < natural_alignment { format!(", packed({alignment})") } else { String::new() };
        let each = |line: fn(&Field) -> String| fields.iter().map(line).collect::<String>();
        let declarations = each(|field| {
            format!("    #[doc = {:?}]\n    pub {}: {},\n", field.documentation, field.name, field.spelling)
        });
        let zeros = each(|field| format!("        {}: support::Plain::ZERO,\n", field.name));
        let writes = each(|field| format!("        support::Plain::write(self.{}, _bytes);\n", field.name));
        self.text += &format!(
            "
#[doc = {documentation:?}]
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C{packing})]
pub struct {name} {{
{declarations}}}
const _: () = assert!(::core::mem::size_of::<{name}>() == {size});

impl support::Plain for {name} {{
    const ZERO: Self = Self {{
{zeros}    }};

    fn write(self, _bytes: &mut Vec<u8>) {{
{writes}    }}
}}

impl Default for {name} {{
    fn default() -> Self {{
        support::Plain::ZERO
    }}
}}
",
            documentation = format!("The layout of `{hlsl_name}`."),
        );
        RustType { spelling: name, alignment }
    }

    /// The members in the order of their offsets, with padding, and the alignment that they need.
    fn fields(&mut self, members: &[Member], size: u32) -> (Vec<Field>, u32) {
        let mut members: Vec<&Member> = members.iter().filter(|member| member.layout.size > 0).collect();
        members.sort_by_key(|member| member.offset);
        let (mut fields, mut names) = (Vec::new(), Names::new(&[]));
        let (mut end, mut alignment) = (0, 1);
        for member in members {
            fields.extend(padding(end, member.offset));
            let ty = self.rust_type(&member.layout);
            let (name, documentation) = describe(member);
            fields.push(Field { name: names.add(&name, str::to_snake_case), documentation, spelling: ty.spelling });
            (end, alignment) = (member.offset + member.layout.size, alignment.max(ty.alignment));
        }
        fields.extend(padding(end, size));
        (fields, alignment)
    }
}

/// A member's name and documentation. A word of bit-fields is named after all of them.
fn describe(Member { name, offset, bit_fields, .. }: &Member) -> (String, String) {
    if bit_fields.is_empty() {
        return (name.clone(), format!("`{name}`, at byte {offset}."));
    }
    let names: Vec<&str> = bit_fields.iter().map(|(name, _)| name.as_str()).collect();
    let widths: Vec<String> = bit_fields.iter().map(|(name, width)| format!("`{name} : {width}`")).collect();
    (names.join("_"), format!("From the lowest bit, {}, at byte {offset}.", widths.join(", ")))
}

fn padding(start: u32, end: u32) -> Option<Field> {
    (start < end).then(|| Field {
        name: format!("_padding{start}"),
        documentation: "Not read by the shader.".to_owned(),
        spelling: format!("[u8; {}]", end - start),
    })
}

/// The size decides the width, since minimum-precision types take four bytes in a buffer.
fn scalar(component: &str, size: u32) -> RustType {
    let is_float = component.starts_with('f') || component.contains("norm");
    let letter = match component.starts_with('i') {
        true => 'i',
        false if is_float && size > 2 => 'f',
        false => 'u',
    };
    RustType { spelling: format!("{letter}{}", size * 8), alignment: size }
}

fn array(element: RustType, length: u32, padding: u32) -> RustType {
    let spelling = match (length, padding) {
        (0 | 1, _) | (_, 0) => format!("[{}; {length}]", element.spelling),
        _ => format!("support::Array<{}, {padding}, {}>", element.spelling, length - 1),
    };
    RustType { spelling, ..element }
}

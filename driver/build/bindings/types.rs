//! The structs of all buffers, with every byte of padding spelled out. Those of one name and layout are one struct.

use std::collections::HashMap;
use std::ops::Index;

use dxil::program::{ComponentType, ResourceKind};
use dxil::reflect::{BindingReport, Layout, Member, Shape};

use super::names::Names;

/// A constant buffer is a whole number of these.
const ROW_SIZE: u32 = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct StructId(pub usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Float {
        bits: u32,
    },
    Signed {
        bits: u32,
    },
    Unsigned {
        bits: u32,
    },
    /// `padding` bytes lie between two elements, and none after the last.
    Array {
        element: Box<Type>,
        length: u32,
        padding: u32,
    },
    Struct(StructId),
    Padding {
        size: u32,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Struct {
    /// As in the source.
    pub name: String,
    pub size: u32,
    /// In the order of their offsets, without gaps.
    pub fields: Vec<Field>,
    alignment: u32,
    /// The alignment to force. In a cbuffer a struct ends with its last member, where a host would round its size up.
    pub packing: Option<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Field {
    /// `None` for padding.
    pub name: Option<String>,
    pub offset: u32,
    pub ty: Type,
    /// What the type does not tell, such as a matrix's orientation.
    pub remark: Option<String>,
}

/// A struct that one permutation uses.
pub(super) struct Local {
    pub id: StructId,
    /// The first resource that holds it.
    pub resource: String,
    /// It is a `ConstantBuffer<T>`, and has only the `T`.
    pub is_wrapper: bool,
}

#[derive(Default)]
pub(super) struct Types {
    /// Each with the first shader to use it, and after those that it holds.
    structs: Vec<(Struct, String)>,
    ids: HashMap<Struct, StructId>,
}

impl Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id.0].0
    }
}

impl Types {
    /// Adds the structs that the resources of one permutation of `shader` hold, and lists them, outer ones first.
    pub fn add(&mut self, bindings: &[BindingReport], shader: &str) -> Vec<Local> {
        let mut collector = Collector { types: self, shader, resource: "", locals: Vec::new(), seen: Vec::new() };
        for binding in bindings {
            collector.resource = &binding.name;
            let has_rows = matches!(binding.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
            match &binding.contents {
                Some(Layout { size, shape: Shape::Struct { members, .. } }) if has_rows => {
                    let position = collector.locals.len();
                    collector.add_struct(&binding.name, members, size.next_multiple_of(ROW_SIZE));
                    let is_wrapped = |only: &Member| only.name == binding.name && only.offset == 0;
                    collector.locals[position].is_wrapper = matches!(&members[..],
                        [only @ Member { layout: Layout { shape: Shape::Struct { .. }, .. }, .. }] if is_wrapped(only));
                }
                Some(element) => drop(collector.type_of(element)),
                None => {}
            }
        }
        collector.locals
    }

    /// Every struct, after those that it holds.
    pub fn iter(&self) -> impl Iterator<Item = (StructId, &Struct)> {
        self.structs.iter().enumerate().map(|(index, (it, _))| (StructId(index), it))
    }

    /// An identifier for each of the `wanted` structs. A name with several layouts goes to none of them as it is, so that
    /// nobody fills the wrong one.
    pub fn names(&self, wanted: impl Fn(StructId) -> bool, scope: &mut Names) -> HashMap<StructId, String> {
        let mut layouts: HashMap<&str, usize> = HashMap::new();
        let mut structs: Vec<_> = self.iter().filter(|(id, _)| wanted(*id)).collect();
        structs.iter().for_each(|(_, it)| *layouts.entry(&it.name).or_default() += 1);
        let is_ambiguous = |it: &Struct| layouts[it.name.as_str()] > 1;
        structs.sort_by_key(|(_, it)| is_ambiguous(it));
        let name = |(id, it): (StructId, &Struct)| {
            let name = if is_ambiguous(it) { format!("{}_{}", it.name, self.structs[id.0].1) } else { it.name.clone() };
            (id, scope.add_type(&name))
        };
        structs.into_iter().map(name).collect()
    }

    fn alignment(&self, ty: &Type) -> u32 {
        match ty {
            Type::Float { bits } | Type::Signed { bits } | Type::Unsigned { bits } => bits / 8,
            Type::Array { element, .. } => self.alignment(element),
            Type::Struct(id) => self[*id].alignment,
            Type::Padding { .. } => 1,
        }
    }
}

struct Collector<'a> {
    types: &'a mut Types,
    shader: &'a str,
    resource: &'a str,
    locals: Vec<Local>,
    seen: Vec<(&'a Layout, StructId)>,
}

impl<'a> Collector<'a> {
    fn type_of(&mut self, layout: &'a Layout) -> Type {
        match layout.shape {
            Shape::Scalar { component } => scalar(component, layout.size),
            Shape::Vector { component, length } => array(scalar(component, layout.size / length), length, 0),
            Shape::Matrix { component, rows, columns, row_major, stride } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let vector_size = layout.size - stride * (count - 1);
                array(array(scalar(component, vector_size / length), length, 0), count, stride - vector_size)
            }
            Shape::Array { length, stride, ref element } => array(self.type_of(element), length, stride - element.size),
            Shape::Struct { ref name, ref members } => {
                let known = self.seen.iter().find(|(other, _)| *other == layout).map(|(_, id)| *id);
                Type::Struct(known.unwrap_or_else(|| {
                    let id = self.add_struct(name, members, layout.size);
                    self.seen.push((layout, id));
                    id
                }))
            }
        }
    }

    fn add_struct(&mut self, name: &str, members: &'a [Member], size: u32) -> StructId {
        let position = self.locals.len();
        self.locals.push(Local { id: StructId::default(), resource: self.resource.to_owned(), is_wrapper: false });
        let fields = self.fields(members, size);
        let natural = fields.iter().map(|field| self.types.alignment(&field.ty)).max().unwrap_or(1);
        let alignment = natural.min(1 << size.trailing_zeros().min(3));
        let packing = (alignment < natural).then_some(alignment);

        let Types { structs, ids } = &mut *self.types;
        let id =
            *ids.entry(Struct { name: name.to_owned(), size, fields, alignment, packing }).or_insert_with_key(|new| {
                structs.push((new.clone(), self.shader.to_owned()));
                StructId(structs.len() - 1)
            });
        self.locals[position].id = id;
        id
    }

    fn fields(&mut self, members: &'a [Member], size: u32) -> Vec<Field> {
        let mut members: Vec<&Member> = members.iter().filter(|member| member.layout.size > 0).collect();
        members.sort_by_key(|member| member.offset);
        let mut fields = Vec::new();
        let mut end = 0;
        for member in members {
            fields.extend(padding(end, member.offset));
            let ty = self.type_of(&member.layout);
            fields.push(Field { name: Some(name_of(member)), offset: member.offset, ty, remark: remark(member) });
            end = member.offset + member.layout.size;
        }
        fields.extend(padding(end, size));
        fields
    }
}

/// A word of bit-fields is named after all of them.
fn name_of(member: &Member) -> String {
    let bit_fields: Vec<&str> = member.bit_fields.iter().map(|(name, _)| name.as_str()).collect();
    if bit_fields.is_empty() { member.name.clone() } else { bit_fields.join("_") }
}

fn remark(member: &Member) -> Option<String> {
    if !member.bit_fields.is_empty() {
        let widths: Vec<String> = member.bit_fields.iter().map(|(name, width)| format!("{name} : {width}")).collect();
        return Some(format!("from the lowest bit, {}", widths.join(", ")));
    }
    let mut layout = &member.layout;
    while let Shape::Array { element, .. } = &layout.shape {
        layout = element;
    }
    let (component, order) = match layout.shape {
        Shape::Scalar { component } | Shape::Vector { component, .. } => (component, None),
        Shape::Matrix { component, row_major: true, .. } => (component, Some("[row][column]")),
        Shape::Matrix { component, .. } => (component, Some("[column][row]")),
        _ => return None,
    };
    let meaning = match component {
        ComponentType::Bool => Some("bool"),
        _ if component.is_float() && component.bits() == 16 => Some("half"),
        _ => None,
    };
    let parts: Vec<&str> = meaning.into_iter().chain(order).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn padding(start: u32, end: u32) -> Option<Field> {
    (start < end).then(|| Field { name: None, offset: start, ty: Type::Padding { size: end - start }, remark: None })
}

/// The size decides the width, since minimum-precision types take four bytes. A 16-bit float is left as its bits.
fn scalar(component: ComponentType, size: u32) -> Type {
    let bits = size * 8;
    match component {
        ComponentType::I16 | ComponentType::I32 | ComponentType::I64 => Type::Signed { bits },
        _ if component.is_float() && bits > 16 => Type::Float { bits },
        _ => Type::Unsigned { bits },
    }
}

fn array(element: Type, length: u32, padding: u32) -> Type {
    Type::Array { element: Box::new(element), length, padding: if length > 1 { padding } else { 0 } }
}

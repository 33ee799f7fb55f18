//! What the type of a handle says of its resource: its properties, and its contents as reflection shows them.
//!
//! LLVM's types have neither names for fields nor signs, so fields are numbered and integers are unsigned.

use std::sync::Arc;

use dxil::program::{
    ComponentType, DataType, FieldLayout, ResourceClass, ResourceKind, ResourceProperties, StructLayout,
};
use rustc_hash::FxHashMap;

use super::Result;
use super::check::{CONSTANT_BUFFER, PADDING, RAW_BUFFER, TYPED_BUFFER};
use crate::ffi::{Layout, Type, TypeKind};

/// The most bytes in an element of a typed buffer.
const TEXEL_SIZE: u32 = 16;

pub(super) struct Description {
    pub properties: ResourceProperties,
    pub type_name: String,
    pub contents: Option<DataType>,
}

/// `variables` are the names of a constant buffer's fields.
pub(super) fn describe<'f>(
    handle: Type<'f>,
    name: &str,
    variables: &[Option<String>],
    layout: Layout<'f>,
) -> Result<Description> {
    let malformed = || format!("`{handle}` is no resource of DXIL");
    let element = handle.first_parameter().ok_or_else(malformed)?;
    let mut types = DataTypes { layout, structs: FxHashMap::default() };
    let size = layout.size_of(element) as u32;
    match (handle.target_name(), &handle.target_numbers()[..]) {
        (Some(CONSTANT_BUFFER), []) if element.kind() == TypeKind::Struct => {
            let kind = ResourceProperties::new(ResourceClass::ConstantBuffer, ResourceKind::ConstantBuffer);
            let contents = StructLayout { name: name.to_owned(), size, fields: types.fields(element, variables) };
            let contents = Some(DataType::Struct(Arc::new(contents)));
            Ok(Description { properties: ResourceProperties { size, ..kind }, type_name: name.to_owned(), contents })
        }
        (Some(RAW_BUFFER), &[writable, ordered]) if element.kind() == TypeKind::Int(8) => {
            let (properties, prefix) = view(ResourceKind::RawBuffer, writable, ordered);
            Ok(Description { properties, type_name: format!("struct.{prefix}ByteAddressBuffer"), contents: None })
        }
        (Some(RAW_BUFFER), &[writable, ordered]) => {
            let (properties, prefix) = view(ResourceKind::StructuredBuffer, writable, ordered);
            let type_name = format!("class.{prefix}StructuredBuffer<{}>", spelling(element));
            let contents = Some(types.of(element).ok_or_else(malformed)?);
            Ok(Description { properties: ResourceProperties { size, ..properties }, type_name, contents })
        }
        (Some(TYPED_BUFFER), &[writable, ordered, signed]) if element.bits() <= 8 * TEXEL_SIZE => {
            let (mut properties, prefix) = view(ResourceKind::TypedBuffer, writable, ordered);
            let component = component(element.scalar(), signed != 0).filter(|_| element.member_count() <= 4);
            let component = component.ok_or_else(malformed)?;
            // No format has 64-bit components, so they are kept in words.
            properties.component = if component.bits() == 64 { ComponentType::U32 } else { component };
            properties.component_count = element.member_count().max(1) as u8;
            let sign = if signed != 0 { "signed " } else { "" };
            let type_name = format!("class.{prefix}Buffer<{sign}{}>", spelling(element));
            Ok(Description { properties, type_name, contents: Some(numbers(component, element)) })
        }
        _ => Err(malformed()),
    }
}

/// The properties of a buffer, and what HLSL puts before the name of its type.
fn view(kind: ResourceKind, writable: u32, ordered: u32) -> (ResourceProperties, &'static str) {
    let read_write = ResourceProperties::new(ResourceClass::Uav, kind);
    match (writable, ordered) {
        (0, _) => (ResourceProperties::new(ResourceClass::Srv, kind), ""),
        (_, 0) => (read_write, "RW"),
        _ => (ResourceProperties { rasterizer_ordered: true, ..read_write }, "RasterizerOrdered"),
    }
}

fn spelling(ty: Type) -> String {
    ty.name().map_or_else(|| ty.to_string(), |name| name.trim_start_matches("struct.").to_owned())
}

pub(super) fn component(scalar: Type, is_signed: bool) -> Option<ComponentType> {
    use ComponentType::*;
    let by_width = match scalar.kind() {
        TypeKind::Float(_) => [F16, F32, F64],
        TypeKind::Int(16 | 32 | 64) if is_signed => [I16, I32, I64],
        TypeKind::Int(16 | 32 | 64) => [U16, U32, U64],
        _ => return None,
    };
    Some(by_width[scalar.bits() as usize / 32])
}

fn numbers(component: ComponentType, ty: Type) -> DataType {
    if ty.is_vector() { DataType::Vector(component, ty.member_count() as u32) } else { DataType::Scalar(component) }
}

/// The element and the length of an array in a constant buffer, where each element but the last is padded to whole
/// rows: `<{ [2 x <{ float, target("dx.Padding", 12) }>], float }>`.
fn padded_array(ty: Type<'_>) -> Option<(Type<'_>, u32)> {
    let is_pair = |ty: Type| ty.kind() == TypeKind::Struct && ty.name().is_none() && ty.member_count() == 2;
    let TypeKind::Array(padded, length) = is_pair(ty).then(|| ty.member(0))?.kind() else { return None };
    let last = ty.member(1);
    let is_padded = is_pair(padded) && padded.member(0) == last && padded.member(1).target_name() == Some(PADDING);
    is_padded.then_some((last, length as u32 + 1))
}

struct DataTypes<'f> {
    layout: Layout<'f>,
    structs: FxHashMap<Type<'f>, Arc<StructLayout>>,
}

impl<'f> DataTypes<'f> {
    /// `None` for a type that reflection cannot show.
    fn of(&mut self, ty: Type<'f>) -> Option<DataType> {
        let array = |element, length| DataType::Array(Box::new(element), length);
        match ty.kind() {
            // Clang fills gaps with bytes. They are shown, since a structured buffer's offsets follow from its types.
            TypeKind::Array(element, bytes) if element.kind() == TypeKind::Int(8) => match bytes as u32 {
                bytes if bytes % 4 == 0 => Some(array(DataType::Scalar(ComponentType::U32), bytes / 4)),
                _ => None,
            },
            TypeKind::Array(element, length @ 1..) => Some(array(self.of(element)?, length as u32)),
            TypeKind::Struct => match padded_array(ty) {
                Some((element, length)) => Some(array(self.of(element)?, length)),
                None => Some(DataType::Struct(self.structure(ty))),
            },
            _ => Some(numbers(component(ty.scalar(), false)?, ty)),
        }
    }

    fn structure(&mut self, ty: Type<'f>) -> Arc<StructLayout> {
        if let Some(known) = self.structs.get(&ty) {
            return Arc::clone(known);
        }
        let name = format!("struct.{}", ty.name().map_or("anon", |name| name.trim_start_matches("struct.")));
        let layout = StructLayout { name, size: self.layout.size_of(ty) as u32, fields: self.fields(ty, &[]) };
        Arc::clone(self.structs.entry(ty).or_insert(Arc::new(layout)))
    }

    fn fields(&mut self, ty: Type<'f>, names: &[Option<String>]) -> Vec<FieldLayout> {
        let fields = (0..).zip(ty.members()).filter(|(_, field)| field.target_name() != Some(PADDING));
        let described = fields.enumerate().filter_map(|(number, (index, field))| {
            let name = names.get(number).cloned().flatten().unwrap_or_else(|| format!("field{number}"));
            Some(FieldLayout::new(name, self.of(field)?, self.layout.offset_of(ty, index) as u32))
        });
        described.collect()
    }
}

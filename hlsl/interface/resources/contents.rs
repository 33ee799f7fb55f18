//! The data in a resource, as reflection shows it.

use std::sync::Arc;

use dxil::program::{BitField, DataType, FieldLayout, StructLayout};
use rustc_hash::FxHashMap;

use super::names::{type_symbol, uniform_name};
use super::range::{Range, RangeSource};
use crate::builtins::ObjectKind;
use crate::hir::{BufferId, Program};
use crate::interface::scalars::component_type;
use crate::layout::{Layouts, Packing};
use crate::types::{Field, Normalized, Object, Orientation, Type, TypeId};

pub(super) struct Contents<'a> {
    pub program: &'a Program,
    pub layouts: &'a Layouts,
    structs: FxHashMap<TypeId, Arc<StructLayout>>,
}

impl<'a> Contents<'a> {
    pub fn new(program: &'a Program, layouts: &'a Layouts) -> Self {
        Self { program, layouts, structs: FxHashMap::default() }
    }

    /// The type of one resource of a range, unless it is a buffer of globals.
    pub fn object(&self, range: &Range) -> Option<Object> {
        self.program.types.object(self.program.types.without_arrays(range.ty?))
    }

    /// The name of the type of the resource called `name`, and what it holds.
    pub fn of_range(&mut self, range: &Range, name: &str) -> (String, Option<DataType>) {
        let buffer = |size, fields| {
            let layout = StructLayout { name: name.to_owned(), size, fields };
            (name.to_owned(), Some(DataType::Struct(Arc::new(layout))))
        };
        if let RangeSource::Buffer(id) = range.source {
            return buffer(self.layouts.members(self.program, id).size, self.members(id));
        }
        let (Some(ty), Some(object)) = (range.ty, self.object(range)) else { return (name.to_owned(), None) };
        match (object.kind, object.element.and_then(|element| self.data_type(element, object.normalized))) {
            (ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer, Some(DataType::Struct(layout))) => {
                buffer(layout.size, vec![FieldLayout::new(name.to_owned(), DataType::Struct(layout), 0)])
            }
            (_, element) => (type_symbol(self.program, self.program.types.without_arrays(ty)), element),
        }
    }

    fn members(&mut self, buffer: BufferId) -> Vec<FieldLayout> {
        let program = self.program;
        let record = self.layouts.members(program, buffer);
        let members = program[buffer].members.iter().map(|&id| &program[id]).zip(&record.offsets);
        let described = members.filter_map(|(member, &offset)| {
            let ty = self.data_type(member.ty, member.normalized)?;
            Some(FieldLayout::new(uniform_name(program, member, buffer), ty, offset))
        });
        described.collect()
    }

    /// None for a type that is not data.
    fn data_type(&mut self, ty: TypeId, normalized: Option<Normalized>) -> Option<DataType> {
        let types = &self.program.types;
        let component = || types.numeric(ty).map(|(scalar, _)| component_type(scalar, normalized));
        Some(match types.get(ty) {
            Type::Vector(_, length) => DataType::Vector(component()?, length),
            Type::Matrix { rows, columns, orientation, .. } => DataType::Matrix {
                component: component()?,
                rows,
                columns,
                row_major: orientation == Orientation::RowMajor,
            },
            Type::Array(element, length) => DataType::Array(Box::new(self.data_type(element, normalized)?), length?),
            Type::Struct(_) => DataType::Struct(self.structure(ty)),
            _ => DataType::Scalar(component()?),
        })
    }

    fn structure(&mut self, ty: TypeId) -> Arc<StructLayout> {
        if let Some(known) = self.structs.get(&ty) {
            return Arc::clone(known);
        }
        let types = &self.program.types;
        let record = self.layouts.fields(types, ty, Packing::Rows);
        let fields =
            types.fields(ty).iter().zip(&record.offsets).filter_map(|(field, &offset)| self.field(field, offset));
        let fields = fields.collect();
        let layout = Arc::new(StructLayout { name: type_symbol(self.program, ty), size: record.size, fields });
        self.structs.insert(ty, Arc::clone(&layout));
        layout
    }

    fn field(&mut self, field: &Field, offset: u32) -> Option<FieldLayout> {
        let Program { names, types, .. } = self.program;
        let ty = self.data_type(field.ty, field.normalized)?;
        if field.is_base && matches!(&ty, DataType::Struct(base) if base.size == 0) {
            return None;
        }
        let bit_fields = field.bit_fields.iter().filter_map(|bits| {
            let name = bits.name.map_or("", |name| &names[name]).to_owned();
            Some(BitField { name, component: component_type(types.numeric(bits.ty)?.0, None), width: bits.width })
        });
        let name = if field.bit_fields.is_empty() { &names[field.name] } else { "" };
        Some(FieldLayout {
            semantic: field.semantic.map(|semantic| names[semantic.name].to_owned()),
            bit_fields: bit_fields.collect(),
            ..FieldLayout::new(name.to_owned(), ty, offset)
        })
    }
}

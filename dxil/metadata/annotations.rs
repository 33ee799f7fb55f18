//! `dx.typeAnnotations`: the names, offsets and signs of struct fields, which IR types lack.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Malformed;
use super::tags::{self, field};
use super::tree::{Cursor, Tree, set_named, tuple, when};
use super::types::HOST_LAYOUT_PREFIX;
use crate::Module;
use crate::ir::{Type, TypeId};
use crate::program::{BitField, ComponentType, DataType, FieldLayout, StructLayout};

/// Deeper types than this are refused, which bounds the recursion of everything that walks a [`DataType`].
const MAX_DEPTH: u32 = 256;

/// `minor` is that of the validator that must understand the annotations.
pub(super) fn write(module: &mut Module, structs: &[(TypeId, Arc<StructLayout>)], minor: u32) {
    let mut list = vec![tags::STRUCTS.into()];
    let mut seen = FxHashSet::default();
    for (ty, layout) in structs.iter().filter(|(ty, layout)| layout.size > 0 && seen.insert(*ty)) {
        let fields = layout.fields.iter().map(|field| field_tree(field, minor));
        list.push(module.undef(*ty).into());
        list.push(Tree::list([layout.size.into()].into_iter().chain(fields)));
    }
    let has_structs = list.len() > 1;
    set_named(module, tags::TYPE_ANNOTATIONS, [when(has_structs, Tree::Node(list))]);
}

fn field_tree(layout: &FieldLayout, minor: u32) -> Tree<'_> {
    let (matrix, vector_size) = match *layout.ty.innermost() {
        DataType::Matrix { rows, columns, row_major, .. } => {
            (tuple![rows, columns, if row_major { field::ROW_MAJOR } else { field::COLUMN_MAJOR }], None)
        }
        DataType::Vector(_, length) => (Tree::Null, Some(length)),
        _ => (Tree::Null, None),
    };
    let mut position = 0;
    let bit_fields = layout.bit_fields.iter().map(|bits| {
        position += bits.width;
        Tree::tagged([
            (field::NAME, (&bits.name).into()),
            (field::OFFSET, (position - bits.width).into()),
            (field::COMPONENT, (bits.component as u32).into()),
            (field::BIT_WIDTH, bits.width.into()),
        ])
    });
    Tree::tagged([
        (field::NAME, when(!layout.name.is_empty(), &layout.name)),
        (field::MATRIX, matrix),
        (field::OFFSET, layout.offset.into()),
        (field::SEMANTIC, layout.semantic.as_ref().into()),
        (field::COMPONENT, layout.ty.component().map(|component| component as u32).into()),
        (field::USED, when(layout.used && minor >= 5, true)),
        (field::BIT_FIELDS, when(minor >= 7, Tree::list(bit_fields))),
        (field::VECTOR_SIZE, when(minor >= 8, vector_size)),
    ])
}

/// Joins IR types with their annotations.
pub(super) struct Annotations<'a> {
    module: &'a Module,
    nodes: FxHashMap<TypeId, Cursor<'a>>,
    known: FxHashMap<TypeId, Arc<StructLayout>>,
}

impl<'a> Annotations<'a> {
    pub fn read(module: &'a Module) -> Result<Self, Malformed> {
        let lists = Cursor::named(module, tags::TYPE_ANNOTATIONS).filter(|list| list.at(0).u32() == Ok(tags::STRUCTS));
        let nodes =
            lists.flat_map(|list| list.pairs(1)).map(|(ty, node)| Ok((ty.ty()?, node))).collect::<Result<_, _>>()?;
        Ok(Self { module, nodes, known: FxHashMap::default() })
    }

    /// The layout of a struct type; none if the module does not annotate it.
    pub fn layout(&mut self, ty: TypeId) -> Result<Option<Arc<StructLayout>>, Malformed> {
        self.nodes.contains_key(&ty).then(|| self.structure(ty, 0)).transpose()
    }

    /// A struct without an annotation holds no data.
    fn structure(&mut self, ty: TypeId, depth: u32) -> Result<Arc<StructLayout>, Malformed> {
        if let Some(known) = self.known.get(&ty) {
            return Ok(Arc::clone(known));
        }
        let types = &self.module.types;
        let name = types.name(ty).unwrap_or_default();
        let name = name.strip_prefix(HOST_LAYOUT_PREFIX).unwrap_or(name).to_owned();
        let mut layout = StructLayout { name, size: 0, fields: Vec::new() };
        if let Some(&node) = self.nodes.get(&ty) {
            layout.size = node.at(0).u32()?;
            for (field_type, node) in types[ty].parts().zip(node.items().skip(1)) {
                layout.fields.push(self.field(field_type, node, depth)?);
            }
        }
        Ok(Arc::clone(self.known.entry(ty).or_insert(Arc::new(layout))))
    }

    fn field(&mut self, ty: TypeId, node: Cursor<'a>, depth: u32) -> Result<FieldLayout, Malformed> {
        let name = |node: Cursor| Ok(node.tag(field::NAME).optional(Cursor::text)?.unwrap_or_default());
        let bit_field = |node: Cursor| {
            Ok(BitField { name: name(node)?, component: component(node)?, width: node.tag(field::BIT_WIDTH).u32()? })
        };
        Ok(FieldLayout {
            name: name(node)?,
            ty: self.data_type(ty, node, depth + 1)?,
            offset: node.tag(field::OFFSET).u32_or_zero()?,
            semantic: node.tag(field::SEMANTIC).optional(Cursor::text)?,
            used: node.tag(field::USED).flag()?,
            bit_fields: node.tag(field::BIT_FIELDS).items().map(bit_field).collect::<Result<_, _>>()?,
        })
    }

    fn data_type(&mut self, ty: TypeId, node: Cursor<'a>, depth: u32) -> Result<DataType, Malformed> {
        if depth > MAX_DEPTH {
            return Err(node.malformed(&format!("types nested at most {MAX_DEPTH} deep")));
        }
        let types = &self.module.types;
        if let Some([rows, columns, orientation]) = node.tag(field::MATRIX).optional(Cursor::triple)? {
            let row_major = orientation == field::ROW_MAJOR;
            let vectors = if row_major { rows } else { columns };
            let is_outer_array = match types[ty] {
                Type::Array { element, .. } => vectors == 1 || !types.is_vector(element),
                _ => false,
            };
            if !is_outer_array {
                return Ok(DataType::Matrix { component: component(node)?, rows, columns, row_major });
            }
        }
        Ok(match types[ty] {
            Type::Array { element, length } => {
                DataType::Array(Box::new(self.data_type(element, node, depth + 1)?), length as u32)
            }
            Type::Vector { length, .. } => DataType::Vector(component(node)?, length),
            Type::Struct { .. } | Type::Opaque { .. } => DataType::Struct(self.structure(ty, depth)?),
            _ => DataType::Scalar(component(node)?),
        })
    }
}

fn component(node: Cursor) -> Result<ComponentType, Malformed> {
    Ok(node.tag(field::COMPONENT).optional(|code| code.code(ComponentType::from_code))?.unwrap_or_default())
}

//! The types of variables in debug information. Vectors and matrices are the classes that debuggers know from DXC.

use dxil::debug::dwarf;
use dxil::debug_node;
use dxil::ir::{self, MetadataId};
use hlsl::interface::resources::type_spelling;
use hlsl::layout::{Packing, scalar_size};
use hlsl::types::{Scalar, ScalarClass, Type, TypeId};

use super::Describer;

/// `DIFlagPublic`
const PUBLIC: u64 = 3;

pub(super) fn bits(bytes: u32) -> u64 {
    8 * u64::from(bytes)
}

impl Describer<'_> {
    pub(super) fn size(&self, ty: TypeId) -> u64 {
        bits(self.layouts.size(&self.source.types, ty, Packing::Natural))
    }

    /// `None` stands for `void`.
    pub(super) fn ty(&mut self, ty: TypeId) -> Option<MetadataId> {
        if let Some(&known) = self.types.get(&ty) {
            return Some(known);
        }
        let node = match self.source.types.get(ty) {
            Type::Error | Type::Void | Type::String | Type::Function(_) => return None,
            Type::Scalar(scalar) => self.scalar(scalar),
            Type::Enum(id) => self.scalar(self.source.types.enums[id.0 as usize].underlying),
            Type::Vector(scalar, length) => {
                let names = ["x", "y", "z", "w"].map(str::to_owned).into_iter().filter(|_| length <= 4);
                let names = names.chain((0..).map(|index| format!("c{index}"))).take(length as usize);
                self.numbers(ty, scalar, &[("element_count", length)], names.collect())
            }
            Type::Matrix { scalar, rows, columns, .. } => {
                let names = (1..=rows).flat_map(|row| (1..=columns).map(move |column| format!("_{row}{column}")));
                self.numbers(ty, scalar, &[("row_count", rows), ("col_count", columns)], names.collect())
            }
            Type::Array(element, length) => {
                let range = debug_node!(self.module, Subrange { count: length.map_or(u64::MAX, u64::from) });
                let ranges = self.module.md_node([range]);
                let element = self.ty(element);
                let size = self.size(ty);
                debug_node!(
                    self.module,
                    CompositeType { tag: dwarf::TAG_ARRAY, baseType: element, size: size, elements: ranges }
                )
            }
            Type::Struct(_) | Type::Object(_) => self.structure(ty),
        };
        Some(*self.types.entry(ty).or_insert(node))
    }

    fn scalar(&mut self, scalar: Scalar) -> MetadataId {
        let encoding = match scalar.class() {
            ScalarClass::Bool => dwarf::BOOLEAN,
            ScalarClass::Signed => dwarf::SIGNED,
            ScalarClass::Unsigned => dwarf::UNSIGNED,
            ScalarClass::Float => dwarf::FLOAT,
        };
        let size = bits(scalar_size(scalar));
        debug_node!(
            self.module,
            BasicType { tag: dwarf::TAG_BASE, name: scalar.name(), size: size, align: size, encoding: encoding }
        )
    }

    /// A vector or matrix: a typedef such as `float3` of a class such as `vector<float, 3>`.
    fn numbers(&mut self, ty: TypeId, scalar: Scalar, counts: &[(&str, u32)], names: Vec<String>) -> MetadataId {
        let element = self.scalar(scalar);
        let int = self.scalar(Scalar::I32);
        let size = bits(scalar_size(scalar));
        let members: Vec<_> =
            (0..).zip(&names).map(|(index, name)| self.member(name, Some(element), index * size, size)).collect();
        let mut arguments = vec![debug_node!(self.module, TemplateType { name: "element", type: element })];
        for &(name, count) in counts {
            let value = self.module.md_int(ir::TypeId::I32, count.into());
            arguments.push(debug_node!(self.module, TemplateValue { tag: dwarf::TAG_TEMPLATE_VALUE, name: name, type: int, value: value }));
        }
        let arguments = self.module.md_node(arguments);
        let class = self.composite(ty, dwarf::TAG_CLASS, members, Some(arguments));
        let counts: Vec<_> = counts.iter().map(|(_, count)| count.to_string()).collect();
        let name = format!("{}{}", scalar.name(), counts.join("x"));
        debug_node!(
            self.module,
            DerivedType { tag: dwarf::TAG_TYPEDEF, name: name.as_str(), file: self.main_file, baseType: class }
        )
    }

    fn structure(&mut self, ty: TypeId) -> MetadataId {
        let source = self.source;
        let mut members = Vec::new();
        for (index, field) in source.types.fields(ty).iter().enumerate() {
            let offset = bits(self.layouts.fields(&source.types, ty, Packing::Natural).offsets[index]);
            let field_type = self.ty(field.ty);
            if field.is_base {
                let tag = dwarf::TAG_INHERITANCE;
                members.push(debug_node!(
                    self.module,
                    DerivedType { tag: tag, baseType: field_type, offset: offset, flags: PUBLIC }
                ));
            } else if field.bit_fields.is_empty() {
                members.push(self.member(&source.names[field.name], field_type, offset, self.size(field.ty)));
            }
            for (name, bit_field) in field.bit_fields.iter().filter_map(|it| Some((it.name?, it))) {
                let ty = self.ty(bit_field.ty);
                let offset = offset + u64::from(bit_field.offset);
                members.push(self.member(&source.names[name], ty, offset, bit_field.width.into()));
            }
        }
        self.composite(ty, dwarf::TAG_STRUCTURE, members, None)
    }

    fn member(&mut self, name: &str, ty: Option<MetadataId>, offset: u64, size: u64) -> MetadataId {
        debug_node!(
            self.module,
            DerivedType {
                tag: dwarf::TAG_MEMBER,
                name: name,
                file: self.main_file,
                baseType: ty,
                size: size,
                offset: offset,
                flags: PUBLIC,
            }
        )
    }

    fn composite(
        &mut self,
        ty: TypeId,
        tag: u64,
        members: Vec<MetadataId>,
        arguments: Option<MetadataId>,
    ) -> MetadataId {
        let (file, line, _) = match self.source.types.get(ty) {
            Type::Struct(id) => self.place(self.source.types.structs[id.0 as usize].span),
            _ => (self.main_file, 0, 0),
        };
        let name = type_spelling(self.source, ty);
        let members = self.module.md_node(members);
        debug_node!(
            self.module,
            CompositeType {
                tag: tag,
                name: name.as_str(),
                file: file,
                line: line,
                size: self.size(ty),
                align: bits(self.layouts.alignment(&self.source.types, ty)),
                elements: members,
                templateParams: arguments,
            }
        )
    }
}

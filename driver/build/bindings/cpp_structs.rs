//! Writes the C++ structs whose every byte, padding included, is where a buffer has it.

use std::collections::{HashMap, HashSet};

use super::Project;
use super::names::Language::Cpp;
use super::types::{Struct, StructId, Type};

/// The identifier of each struct in the namespace `types`.
pub(super) struct Structs(HashMap<StructId, String>);

impl Structs {
    /// A `ConstantBuffer<T>` is filled with the `T`, and gets no struct of its own.
    pub fn of(project: &Project) -> Self {
        let locals = project.permutations.iter().flat_map(|permutation| &permutation.structs);
        let wanted: HashSet<StructId> = locals.filter(|local| !local.is_wrapper).map(|local| local.id).collect();
        Self(project.types.names(|id| wanted.contains(&id), &mut Cpp.scope(&[])))
    }

    /// The name that holds anywhere in the header, whatever members and aliases are called.
    pub fn path(&self, id: StructId) -> String {
        format!("types::{}", self.0[&id])
    }

    pub fn definitions(&self, project: &Project) -> String {
        let wanted = project.types.iter().filter_map(|(id, it)| Some((self.0.get(&id)?, it)));
        wanted.map(|(name, it)| self.definition(name, it)).collect()
    }

    fn definition(&self, name: &str, Struct { size, fields, packing, .. }: &Struct) -> String {
        let mut names = Cpp.scope(&[name]);
        // Members are named first, so that none has to give way to padding.
        let members: Vec<_> = fields.iter().map(|field| field.name.as_ref().map(|name| names.add(name))).collect();
        let mut text = format!("struct {name} {{\n");
        // C++ has no struct of 0 bytes.
        let mut assertions =
            if *size == 0 { String::new() } else { format!("static_assert(sizeof({name}) == {size});\n") };
        for (field, member) in fields.iter().zip(members) {
            if let Some(member) = &member {
                assertions += &format!("static_assert(offsetof({name}, {member}) == {});\n", field.offset);
            }
            let member = member.unwrap_or_else(|| names.add(&format!("_padding{}", field.offset)));
            let (base, dimensions) = self.spell(&field.ty);
            let remark = field.remark.as_ref().map(|remark| format!(" // {remark}")).unwrap_or_default();
            text += &format!("    {base} {member}{dimensions} = {{}};{remark}\n");
        }
        text += "};\n";
        if let Some(alignment) = packing {
            text = format!("#pragma pack(push, {alignment})\n{text}#pragma pack(pop)\n");
        }
        format!("\n{text}{assertions}")
    }

    /// What stands before a member's name, and what stands after it.
    fn spell(&self, ty: &Type) -> (String, String) {
        let base = match ty {
            Type::Float { bits: 64 } => "double".to_owned(),
            Type::Float { .. } => "float".to_owned(),
            Type::Signed { bits } => format!("std::int{bits}_t"),
            Type::Unsigned { bits } => format!("std::uint{bits}_t"),
            Type::Struct(id) => self.path(*id),
            Type::Padding { size } => format!("support::Padding<{size}>"),
            Type::Array { element, length, padding } => {
                let (base, dimensions) = self.spell(element);
                if *padding == 0 {
                    return (base, format!("[{length}]{dimensions}"));
                }
                format!("support::Array<{base}{dimensions}, {length}, {padding}>")
            }
        };
        (base, String::new())
    }
}

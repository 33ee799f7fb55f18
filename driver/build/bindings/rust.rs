//! Writes the Rust module.

use std::collections::HashMap;

use heck::ToShoutySnakeCase;

use super::names::Language::Rust;
use super::types::{Field, Struct, StructId, Type};
use super::{Alias, MARK, Permutation, Project, Resource, common_aliases};

/// `out` is the way from the module's file to the containers.
pub(super) fn module(project: &Project, out: &str) -> String {
    let mut names = Rust.scope(&["support"]);
    let shaders: Vec<_> = project.shaders().map(|shader| (names.add(&shader[0].job.name), shader)).collect();
    let types_module = names.add("types");
    let structs = project.types.names(|_| true, &mut Rust.scope(&[]));
    let writer = Writer { project, out, types_module, structs };

    let mut text = format!("{MARK}.\n\n#[allow(unused_imports)]\npub use self::support::*;\n");
    text += &wrap("support", "What all shaders share.", include_str!("support.rs"));
    let definitions: String = project.types.iter().map(|(id, it)| writer.definition(id, it)).collect();
    text += &wrap_with_support(&writer.types_module, "The structs of all buffers, each once.", &definitions);
    for (name, shader) in shaders {
        text += &wrap_with_support(&name, &format!("The shader {:?}.", shader[0].job.name), &writer.shader(shader));
    }
    text
}

fn wrap(name: &str, documentation: &str, items: &str) -> String {
    let indent = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") };
    let items: String = items.lines().map(indent).collect();
    format!("\n#[doc = {documentation:?}]\n#[allow(dead_code, unused_imports)]\npub mod {name} {{\n{items}}}\n")
}

fn wrap_with_support(name: &str, documentation: &str, items: &str) -> String {
    wrap(name, documentation, &format!("use super::support;\n{items}"))
}

struct Writer<'a> {
    project: &'a Project<'a>,
    out: &'a str,
    types_module: String,
    structs: HashMap<StructId, String>,
}

impl Writer<'_> {
    fn shader(&self, permutations: &[Permutation]) -> String {
        let aliases: Vec<Vec<Alias>> = permutations.iter().map(|permutation| self.aliases(permutation)).collect();
        let mut common = common_aliases(&aliases);
        if let [only] = permutations
            && only.job.permutation.is_empty()
        {
            return self.items(only) + &self.imports("super", &common);
        }
        let mut modules = String::new();
        let mut rows = String::new();
        let mut names = Rust.scope(&["support"]);
        for (permutation, aliases) in permutations.iter().zip(&aliases) {
            let defines: Vec<_> = permutation.job.permutation.iter().collect();
            let name = names.add(&permutation.words());
            let items = self.items(permutation) + &self.imports("super::super", aliases);
            modules += &wrap_with_support(&name, &format!("The permutation {defines:?}."), &items);
            rows += &format!("    support::Permutation {{ defines: &{defines:?}, bytes: {name}::BYTES }},\n");
            // In a script without capitals, a struct can have the name of a module.
            common.retain(|(alias, _)| *alias != name);
        }
        let table =
            format!("\n/// Every permutation.\npub static PERMUTATIONS: &[support::Permutation] = &[\n{rows}];\n");
        table + &self.imports("super", &common) + &modules
    }

    fn aliases(&self, permutation: &Permutation) -> Vec<Alias> {
        let mut names = Rust.scope(&[]);
        permutation.structs.iter().map(|local| (names.add_type(&self.project.types[local.id].name), local.id)).collect()
    }

    /// The bytes and bindings of one permutation.
    fn items(&self, permutation: &Permutation) -> String {
        let path = format!("{}/{}", self.out, permutation.file);
        let mut text = format!("\n/// The container.\npub static BYTES: &[u8] = include_bytes!({path:?});\n");
        if let Some(threads) = permutation.threads {
            text += &format!("/// The size of a thread group.\npub const THREADS: [u32; 3] = {threads:?};\n");
        }
        let mut constants = Rust.scope(&["BYTES", "THREADS"]);
        for Resource { name, kind, space, register, count } in &permutation.resources {
            text += &format!(
                "#[doc = {:?}]\npub const {}: support::Binding = \
                 support::Binding {{ space: {space}, register: {register}, count: {count:?} }};\n",
                format!("The {kind} `{name}`."),
                constants.add_styled(name, str::to_shouty_snake_case),
            );
        }
        text
    }

    fn imports(&self, root: &str, aliases: &[Alias]) -> String {
        let import = |(alias, id): &Alias| {
            let name = &self.structs[id];
            let renaming = if alias == name { String::new() } else { format!(" as {alias}") };
            format!("pub use {root}::{}::{name}{renaming};\n", self.types_module)
        };
        aliases.iter().map(import).collect()
    }

    fn definition(&self, id: StructId, Struct { name: source_name, size, fields, packing, .. }: &Struct) -> String {
        let name = &self.structs[&id];
        let mut names = Rust.scope(&[]);
        let [mut declarations, mut offsets, mut zeros, mut writes] = [const { String::new() }; 4];
        for field in fields {
            let offset = field.offset;
            let member = field.name.as_ref().map_or_else(|| format!("_padding{offset}"), |name| names.add(name));
            declarations +=
                &format!("    #[doc = {:?}]\n    pub {member}: {},\n", describe(field), self.spell(&field.ty));
            offsets += &format!("    assert!(::core::mem::offset_of!({name}, {member}) == {offset});\n");
            zeros += &format!("        {member}: support::Plain::ZERO,\n");
            writes += &format!("        support::Plain::write(self.{member}, _bytes);\n");
        }
        format!(
            "
#[doc = {documentation:?}]
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C{packing})]
pub struct {name} {{
{declarations}}}
const _: () = {{
    assert!(::core::mem::size_of::<{name}>() == {size});
{offsets}}};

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
            documentation = format!("The layout of `{source_name}`."),
            packing = packing.map(|alignment| format!(", packed({alignment})")).unwrap_or_default(),
        )
    }

    fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Float { bits } => format!("f{bits}"),
            Type::Signed { bits } => format!("i{bits}"),
            Type::Unsigned { bits } => format!("u{bits}"),
            Type::Array { element, length, padding: 0 } => format!("[{}; {length}]", self.spell(element)),
            Type::Array { element, length, padding } => {
                format!("support::Array<{}, {padding}, {}>", self.spell(element), length - 1)
            }
            Type::Struct(id) => self.structs[id].clone(),
            Type::Padding { size } => format!("[u8; {size}]"),
        }
    }
}

fn describe(Field { name, offset, remark, .. }: &Field) -> String {
    match (name, remark) {
        (None, _) => "Not read by the shader.".to_owned(),
        (Some(name), None) => format!("`{name}`, at byte {offset}."),
        (Some(name), Some(remark)) => format!("`{name}`, at byte {offset}: `{remark}`."),
    }
}

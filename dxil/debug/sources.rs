//! The sources and arguments of a compile, from which a debugger shows the shader and can compile it again.

use crate::Module;
use crate::container::Words;

/// What a debugger needs to show a shader and to compile it again.
pub struct Sources<'a> {
    /// The name and text of each file, the main one first.
    pub files: Vec<(&'a str, &'a str)>,
    /// Each as `NAME` or `NAME=body`.
    pub defines: &'a [String],
    /// Each option's name without its dash, and its value, which may be empty.
    pub arguments: &'a [(String, String)],
}

pub(super) const FILES: &str = "dx.source.contents";

/// The kinds of section in a SRCI part.
pub(super) const CONTENTS: u32 = 0;
pub(super) const NAMES: u32 = 1;
pub(super) const ARGUMENTS: u32 = 2;

/// Puts the size of the whole before `header` and `body`, and fills up to a word.
fn sized<const N: usize>(header: [u32; N], body: &[&[u8]]) -> Vec<u8> {
    let size = 4 * (N + 1) + body.iter().map(|part| part.len()).sum::<usize>();
    let mut bytes = Vec::with_capacity(size + 3);
    bytes.words([size.next_multiple_of(4) as u32].into_iter().chain(header));
    body.iter().for_each(|part| bytes.extend_from_slice(part));
    bytes.pad();
    bytes
}

/// The names and texts of the files that a module with debug information was compiled from, the main one first.
pub fn embedded_files(module: &Module) -> impl Iterator<Item = (&str, &str)> {
    module.named(FILES).iter().filter_map(|&node| match *module.md_operands(node)? {
        [Some(name), Some(text)] => Some((module.md_as_str(name)?, module.md_as_str(text)?)),
        _ => None,
    })
}

impl Sources<'_> {
    /// Writes them into the metadata of a module that has debug information.
    pub fn embed(&self, module: &mut Module) {
        let mut set = |name: &str, tuples: Vec<Vec<&str>>| {
            let nodes = tuples.into_iter().map(|texts| {
                let strings: Vec<_> = texts.into_iter().map(|text| module.md_string(text)).collect();
                module.md_node(strings)
            });
            let nodes = nodes.collect();
            module.set_named(name, nodes);
        };
        let options: Vec<_> = self.arguments.iter().map(|(name, value)| (format!("-{name}"), value.as_str())).collect();
        let words = options.iter().flat_map(|(option, value)| [option, *value]).filter(|word| !word.is_empty());
        set(FILES, self.files.iter().map(|&(name, text)| vec![name, text]).collect());
        set("dx.source.defines", vec![self.defines.iter().map(String::as_str).collect()]);
        set("dx.source.mainFileName", vec![self.files.iter().take(1).map(|&(name, _)| name).collect()]);
        set("dx.source.args", vec![words.collect()]);
    }

    /// The SRCI part, for a PDB that has no module.
    pub fn to_part(&self) -> Vec<u8> {
        let terminated = |text: &str| text.len() as u32 + 1;
        let mut names = Vec::new();
        let mut contents = Vec::new();
        for &(name, text) in &self.files {
            names.extend(sized([0, terminated(name), terminated(text)], &[name.as_bytes(), b"\0"]));
            contents.extend(sized([0, terminated(text)], &[text.as_bytes(), b"\0"]));
        }
        let words = self.arguments.iter().flat_map(|(name, value)| [name, "\0", value, "\0"]);
        let arguments = words.collect::<String>();
        let count = self.files.len() as u32;
        let size = contents.len() as u32;
        let names_size = u16::try_from(names.len()).unwrap_or(u16::MAX);
        let sections = [
            sized([NAMES << 16, 0, count], &[&names_size.to_le_bytes(), &names]),
            sized([CONTENTS << 16], &[&sized([0, size, size, count], &[&contents])]),
            sized([ARGUMENTS << 16, 0, arguments.len() as u32, self.arguments.len() as u32], &[arguments.as_bytes()]),
        ];
        sized([(sections.len() as u32) << 16], &sections.each_ref().map(Vec::as_slice))
    }
}

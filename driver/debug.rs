//! Adds what `-Zi` and `-Zs` ask for to a container: the debug module or the sources, the hash and the PDB's name.

use dxil::container::{Container, Part};
use dxil::debug::Sources;
use dxil::metadata::Detail;
use hlsl::SourceMap;
use rustc_hash::FxHashSet;

use super::{Artifact, Options, write};

/// The name and text of each file that a compile read, the main one first.
pub(super) fn files_of(map: &SourceMap) -> impl Iterator<Item = (&str, &str)> {
    map.files().map(|file| (map.name(file), map.text(file).as_str())).filter(|(name, _)| !name.starts_with('<'))
}

fn sources<'a>(options: &'a Options, files: impl Iterator<Item = (&'a str, &'a str)>) -> Sources<'a> {
    let mut seen = FxHashSet::default();
    let files = files.filter(|&(name, _)| seen.insert(name)).collect();
    Sources { files, defines: &options.defines, arguments: &options.arguments }
}

/// `describe` gives the program's module with its debug information, and is called only if that goes anywhere.
pub(super) fn add_parts<'a>(
    container: &mut Container,
    options: &'a Options,
    program: &dxil::Program,
    files: impl Iterator<Item = (&'a str, &'a str)>,
    describe: impl FnOnce() -> dxil::Module,
) {
    let debug = options.settings.debug;
    let is_kept = debug.embed || debug.pdb_in_private || debug.hash_sources || options.wants(Artifact::Pdb);
    if is_kept && debug.full {
        let mut module = describe();
        dxil::metadata::write(&mut module, program, Detail::Reflection);
        sources(options, files).embed(&mut module);
        container.set_bitcode(Part::DEBUG_PROGRAM, program.model, &dxil::bitcode::write(&module));
    } else if is_kept && debug.sources_only {
        container.set(Part::SOURCE_INFO, sources(options, files).to_part());
    }
    if debug.hash_sources && container.part(Part::HASH).is_some() {
        let parts =
            [Part::PROGRAM, Part::DEBUG_PROGRAM, Part::SOURCE_INFO].map(|it| container.part(it).unwrap_or_default());
        container.set_hash(&parts.concat(), true);
    }
    if debug.full || debug.sources_only || options.path(Artifact::Pdb).is_some() {
        let by_hash = || format!("{:032x}.pdb", u128::from_be_bytes(container.shader_hash().unwrap_or_default()));
        let named = options.path(Artifact::Pdb).filter(|path| !write::names_folder(path));
        container.set_debug_name(&named.map_or_else(by_hash, str::to_owned));
    }
}

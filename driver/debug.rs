//! Adds what `-Zi` and `-Zs` ask for to a container: the debug module or the sources, the hash and the PDB's name.

use dxil::container::{Container, Part};
use dxil::debug::Sources;
use dxil::metadata::Detail;
use rustc_hash::FxHashSet;

use super::{Artifact, Options, write};
use crate::emit::Emitted;
use crate::ir::Locations;

fn sources<'a>(options: &'a Options, locations: &'a Locations) -> Sources<'a> {
    let mut seen = FxHashSet::default();
    let mut files = locations.files();
    files.retain(|&(name, _)| seen.insert(name));
    Sources { files, defines: &options.defines, arguments: &options.arguments }
}

pub(super) fn add_parts(container: &mut Container, options: &Options, emitted: Emitted, locations: &Locations) {
    let debug = options.settings.debug;
    let is_kept = debug.embed || debug.pdb_in_private || debug.hash_sources || options.wants(Artifact::Pdb);
    if is_kept && debug.full {
        let (mut module, program) = emitted.into_debug_module(options.settings.optimizes());
        dxil::metadata::write(&mut module, &program, Detail::Reflection);
        sources(options, locations).embed(&mut module);
        container.set_bitcode(Part::DEBUG_PROGRAM, program.model, &dxil::bitcode::write(&module));
    } else if is_kept && debug.sources_only {
        container.set(Part::SOURCE_INFO, sources(options, locations).to_part());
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

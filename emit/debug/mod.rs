//! Adds debug information to an exported module: lines, inlined calls and the values of variables.

mod compile_unit;
mod linked;
mod source;

use super::export::Note;
use crate::ir::Locations;

/// Describes `module`, whose instructions and `notes` refer to `locations`.
pub fn add(module: &mut dxil::Module, notes: &[Note], locations: &Locations, is_optimized: bool) {
    match locations {
        Locations::Source { tree, files, table } => source::add(module, notes, tree, files, table, is_optimized),
        // The module's own debug information is not carried over, so there is only its text.
        Locations::Module { file: (name, _), .. } => {
            let definitions: Vec<_> = module.definitions().map(|(id, _)| id).collect();
            for id in definitions {
                module[id].instructions.iter_mut().for_each(|instruction| instruction.location = None);
            }
            let file = dxil::debug_node!(module, File { filename: *name, directory: "" });
            compile_unit::add_compile_unit(module, file, Vec::new(), is_optimized);
        }
        Locations::Libraries { libraries, table } => {
            let main_file = locations.files().first().map_or("", |&(name, _)| name);
            linked::add(module, notes, libraries, table, main_file, is_optimized);
        }
    }
}

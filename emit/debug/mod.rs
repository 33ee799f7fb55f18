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
        Locations::Libraries { libraries, table } => {
            let main_file = locations.files().first().map_or("", |&(name, _)| name);
            linked::add(module, notes, libraries, table, main_file, is_optimized);
        }
    }
}

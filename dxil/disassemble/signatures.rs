//! Comments on signatures: the records of the container's parts, and the elements in the module.

use super::Comments;
use crate::Stage;
use crate::container::signatures::{self, NO_REGISTER, REGISTER_TYPES, SYSTEM_VALUES, SystemValue};
use crate::container::{Container, Part, Reader};
use crate::metadata::Malformed;
use crate::program::Entry;

fn components(mask: u32) -> String {
    (0..).zip("xyzw".chars()).map(|(bit, letter)| if mask >> bit & 1 == 1 { letter } else { ' ' }).collect()
}

pub(super) fn records(container: &Container, comments: &mut Comments) -> Result<(), Malformed> {
    let parts = [
        (Part::INPUT_SIGNATURE, "Input"),
        (Part::OUTPUT_SIGNATURE, "Output"),
        (Part::PATCH_SIGNATURE, "Patch Constant"),
    ];
    for (part, title) in parts {
        let Some(data) = container.part(part).map(|data| Reader::new(data, "a signature")) else { continue };
        let records = signatures::read(data)?;
        let has_streams = records.iter().any(|&[stream, ..]| stream != 0);
        comments.heading(&format!("{title} signature:"));
        comments.line("Name                 Index   Mask Register SysValue  Format   Used");
        comments.line("-------------------- ----- ------ -------- -------- ------- ------");
        for &[stream, name, index, value, component, register, masks, _] in &records {
            let name = data.text(name as usize)?;
            let name = if has_streams { format!("m{stream}:{name}") } else { name };
            let used = if part == Part::INPUT_SIGNATURE { masks >> 8 & 0xff } else { !masks >> 8 & 0xff };
            let SystemValue { abbreviation: value, register: special, .. } =
                SYSTEM_VALUES.iter().find(|known| known.code == value).unwrap_or(&SYSTEM_VALUES[0]);
            let (place, used) = match register {
                NO_REGISTER => (format!("N/A {special:>8}"), if used == 0 { "NO" } else { "YES" }.to_owned()),
                _ => (format!("{} {register:8}", components(masks)), components(used)),
            };
            let padding = " ".repeat(if register == NO_REGISTER { 4 } else { 3 });
            let format = REGISTER_TYPES.get(component as usize).unwrap_or(&REGISTER_TYPES[0]).1;
            comments.line(format!("{name:20} {index:5}{padding}{place}{value:>9}{format:>8}{used:>7}"));
        }
        comments.line(if records.is_empty() { "no parameters" } else { "" });
    }
    Ok(())
}

pub(super) fn elements(entry: &Entry, comments: &mut Comments) {
    const MODES: [&str; 8] = [
        "",
        "nointerpolation",
        "linear",
        "centroid",
        "noperspective",
        "noperspective centroid",
        "sample",
        "noperspective sample",
    ];
    let titles = match entry.stage() {
        Stage::Mesh => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    for (title, signature) in titles.into_iter().zip(entry.signatures.all()).filter(|(_, it)| !it.is_empty()) {
        comments.heading(&format!("{title} signature:"));
        comments.line("Name                 Index             InterpMode DynIdx");
        comments.line("-------------------- ----- ---------------------- ------");
        for element in signature {
            let index = element.indices.first().unwrap_or(&0);
            let mode = MODES[element.interpolation as usize];
            let indexed = components(element.dynamic_mask.into()).replace(' ', "");
            comments.line(format!("{:20} {index:5} {mode:>22}   {indexed:>4}", element.name));
        }
    }
}

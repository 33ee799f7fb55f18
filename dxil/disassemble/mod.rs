//! Disassembly: a container as the text that dxc prints.

mod buffers;
mod function;
mod metadata;
mod module;
mod pipeline;
mod resources;
mod signatures;
mod subobjects;
mod values;

use crate::container::{Container, Part, Reader};
use crate::flags::FEATURES;
use crate::metadata::Malformed;

/// The comments that come before the module.
#[derive(Default)]
struct Comments(String);

impl Comments {
    /// Adds a line, with a space after the semicolon unless it is empty.
    fn line(&mut self, text: impl AsRef<str>) {
        let text = text.as_ref();
        self.0.extend([";", values::when(!text.is_empty(), " "), text, "\n"]);
    }

    fn lines(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    fn heading(&mut self, title: &str) {
        self.lines(["", title, ""]);
    }
}

/// The text of a container: comments on its parts, then its module, with debug information if it has any.
pub fn listing(container: &Container) -> Result<String, Malformed> {
    let Some(code) = [Part::DEBUG_PROGRAM, Part::PROGRAM].into_iter().find(|&part| container.part(part).is_some())
    else {
        let size =
            container.part(Part::ROOT_SIGNATURE).ok_or_else(|| Malformed::new("the container has no program"))?.len();
        return Ok(format!("; root signature: {size} bytes\n"));
    };
    let module = container.module(code)?;
    let program = container.describe(&module)?;
    let mut comments = Comments::default();
    if let Some(data) = container.part(Part::FEATURES) {
        let [low, high] = Reader::new(data, "the SFI0 part").words(0)?;
        features(u64::from(high) << 32 | u64::from(low), &mut comments);
    }
    signatures::records(container, &mut comments)?;
    comments.lines(container.debug_name().map(|name| format!("shader debug name: {}", name.escape_debug())));
    if let Some((data, hash)) = container.part(Part::HASH).zip(container.shader_hash()) {
        let source = values::when(data[0] & 1 == 1, " (includes source)");
        comments.line(format!("shader hash: {:032x}{source}", u128::from_be_bytes(hash)));
    }
    if let Some(entry) = program.sole_entry() {
        if container.part(Part::PIPELINE_STATE).is_some() {
            pipeline::runtime_information(&program, entry, &mut comments);
        }
        signatures::elements(entry, &mut comments);
    }
    buffers::definitions(&program, &mut comments)?;
    resources::bindings(&program, &mut comments);
    pipeline::view_id_state(&program, &mut comments);
    subobjects::list(&program.subobjects, &mut comments);
    Ok(format!("{}{module}", comments.0))
}

fn features(bits: u64, comments: &mut Comments) {
    if bits != 0 {
        comments.lines(["", "Note: shader requires additional functionality:"]);
        let needed = FEATURES.iter().filter(|feature| bits >> feature.bit & 1 == 1 && !feature.title.is_empty());
        comments.lines(needed.map(|feature| format!("      {}", feature.title)));
        comments.line("");
    }
}

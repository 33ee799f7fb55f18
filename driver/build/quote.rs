//! Messages about a whole build, which point into the manifest or into the sources of several compiles.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hlsl::{Diagnostic, Interner, SourceMap, SourceText, Span};

use crate::driver::Message;
use crate::driver::message::Reporter;

/// A place in a file with the text of its line, which outlives the compile that read the file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Quote {
    pub file: String,
    line: u32,
    text: String,
    /// The part of `text` that is meant.
    bytes: Range<usize>,
}

impl Quote {
    /// The names of the files in `map` are relative to `directory`.
    pub fn of(map: &SourceMap, span: Span, directory: &Path) -> Option<Self> {
        let range = map.range(span)?;
        let location = map.location(span)?;
        let start = location.column as usize - 1;
        let text = map.text(range.file).as_str()[range.bytes.start - start..].split(['\n', '\r']).next()?;
        Some(Self {
            file: directory.join(location.file).to_string_lossy().into_owned(),
            line: location.line,
            text: text.to_owned(),
            bytes: start..text.len().min(start + range.bytes.len()),
        })
    }

    /// Adds the line to `map`, as a file in which it has its number.
    pub fn add_to(&self, map: &mut SourceMap) -> Span {
        // Renumbering starts after a line, so an empty one goes first.
        let text = Arc::new(SourceText::new(format!("\n{}\n", self.text)));
        let Some((file, whole)) = map.add_file(self.file.as_str().into(), text, Span::default()) else {
            return Span::default();
        };
        map.renumber(file, 0, self.line, None);
        whole.slice(self.bytes.start + 1..self.bytes.end + 1)
    }
}

/// The messages for diagnostics whose spans are in `map`.
pub(super) fn render(map: &SourceMap, diagnostics: &[Diagnostic]) -> Vec<Message> {
    let reporter = Reporter {
        sources: map,
        interner: &Interner::new(),
        pragmas: &[],
        warnings: &Default::default(),
        style: Default::default(),
    };
    reporter.messages(diagnostics)
}

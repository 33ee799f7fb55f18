//! Source files, and positions in them.

mod map;

use std::sync::OnceLock;

pub use map::{Expansion, FileId, FileRange, Location, MacroUses, SourceMap};

use crate::lexer::Outline;

/// A stretch of source, which a [`SourceMap`] resolves. The default span is nowhere.
///
/// Every inclusion of a file and every expansion of a macro has positions of its own, so they say nothing of order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        match (self.is_nowhere(), last.is_nowhere()) {
            (true, _) => last,
            (_, true) => self,
            _ => Span { start: self.start, end: last.end },
        }
    }

    /// The part of this span that `bytes` cover, counted from its start.
    pub fn slice(self, bytes: std::ops::Range<usize>) -> Span {
        let position = |offset: usize| (self.start as usize + offset).min(self.end as usize) as u32;
        Span { start: position(bytes.start), end: position(bytes.end) }
    }

    /// The last character of this span.
    pub(crate) fn last_character(self) -> Span {
        Span { start: self.end.saturating_sub(1), end: self.end }
    }

    /// Whether this is the default span.
    pub fn is_nowhere(self) -> bool {
        self.start == 0
    }
}

/// The decoded text of a file. Compiles on several threads can share one, and then split it into tokens only once.
#[derive(Debug)]
pub struct SourceText {
    text: String,
    line_starts: OnceLock<Vec<u32>>,
    outline: OnceLock<Outline>,
}

impl SourceText {
    /// Decodes a file: UTF-8, or what its byte order mark says.
    pub fn decode(bytes: &[u8]) -> Self {
        Self::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
    }

    /// Wraps text that is already decoded.
    pub fn new(text: String) -> Self {
        Self { text, line_starts: OnceLock::new(), outline: OnceLock::new() }
    }

    pub(crate) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.text))
    }

    /// Notes that one more compile is about to read it.
    pub(crate) fn open(&self) {
        self.outline().open(&self.text);
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The offset at which each line starts.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The line that holds `offset`, counted from zero.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }
}

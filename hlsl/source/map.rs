//! From spans to files, lines, include chains and macro chains.

use std::ops::Range;
use std::sync::Arc;

use super::{SourceText, Span};
use crate::Symbol;

/// One inclusion of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// Bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRange {
    /// The inclusion that they are in.
    pub file: FileId,
    /// Offsets into the decoded text, at the boundaries of characters.
    pub bytes: Range<usize>,
}

/// A place as the user counts it: from one, and after `#line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The path by which it was found, or the name that `#line` gave.
    pub file: &'a str,
    /// Any of CR, LF and CRLF ends one.
    pub line: u32,
    /// In bytes of UTF-8.
    pub column: u32,
}

/// One step of the way from a macro's use to a token in its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expansion {
    /// Of the macro.
    pub name: Symbol,
    /// The place in the macro's definition.
    pub spelled_at: Span,
}

#[derive(Debug)]
struct File {
    name: Arc<str>,
    text: Arc<SourceText>,
    start: u32,
    included_at: Span,
    renumberings: Vec<Renumbering>,
}

/// The effect of a `#line`.
#[derive(Debug)]
struct Renumbering {
    from_line_index: usize,
    line: u32,
    name: Arc<str>,
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    File(FileId),
    Macro { name: Symbol, body_start: u32, used_at: Span },
}

/// Everything that one compile has read and expanded.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<File>,
    /// The first position of each inclusion and expansion, ascending.
    regions: Vec<(u32, Origin)>,
    last_position: u32,
}

impl SourceMap {
    fn allocate(&mut self, length: usize, origin: Origin) -> Option<u32> {
        let start = self.last_position.checked_add(1)?;
        self.last_position = start.checked_add(u32::try_from(length).ok()?)?;
        self.regions.push((start, origin));
        Some(start)
    }

    /// Adds an inclusion and returns the span of its whole text, or `None` if the positions have run out.
    pub fn add_file(&mut self, name: Arc<str>, text: Arc<SourceText>, included_at: Span) -> Option<(FileId, Span)> {
        let id = FileId(self.files.len() as u32);
        let start = self.allocate(text.as_str().len(), Origin::File(id))?;
        self.files.push(File { name, text, start, included_at, renumberings: Vec::new() });
        Some((id, Span { start, end: self.last_position }))
    }

    /// Adds an expansion of the macro whose definition has `body`, and returns where that body starts in it.
    pub(crate) fn add_expansion(&mut self, name: Symbol, body: Span, used_at: Span) -> Option<u32> {
        self.allocate(
            body.end.saturating_sub(body.start) as usize,
            Origin::Macro { name, body_start: body.start, used_at },
        )
    }

    /// Makes the line after the one that holds `offset` count as `line`, in the file `name` if one is given.
    pub fn renumber(&mut self, file: FileId, offset: usize, line: u32, name: Option<Arc<str>>) {
        let file = &mut self.files[file.0 as usize];
        let name = name.unwrap_or_else(|| file.renumberings.last().map_or(&file.name, |last| &last.name).clone());
        file.renumberings.push(Renumbering { from_line_index: file.text.line_index(offset) + 1, line, name });
    }

    /// Every inclusion in order, the main file among them.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// The path by which a file was found.
    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].name
    }

    /// A file's contents.
    pub fn text(&self, file: FileId) -> &SourceText {
        &self.files[file.0 as usize].text
    }

    /// The `#include` that brought a file in; nowhere for the main file.
    pub fn included_at(&self, file: FileId) -> Span {
        self.files[file.0 as usize].included_at
    }

    /// The text of `file`, and the position of its first byte.
    pub(crate) fn placed_text(&self, file: FileId) -> (&Arc<SourceText>, u32) {
        let file = &self.files[file.0 as usize];
        (&file.text, file.start)
    }

    fn region(&self, position: u32) -> Option<(u32, Origin)> {
        let after = self.regions.partition_point(|&(start, _)| start <= position);
        Some(self.regions[after.checked_sub(1)?])
    }

    /// The file and offset of a position, or of the end of the outermost macro use that `edge` picks.
    fn file_offset(&self, mut position: u32, edge: fn(Span) -> u32) -> Option<(FileId, usize)> {
        loop {
            match self.region(position)? {
                (start, Origin::File(file)) => return Some((file, (position - start) as usize)),
                (_, Origin::Macro { used_at, .. }) => position = edge(used_at),
            }
        }
    }

    /// The bytes that a span covers. What came from a macro's body is placed at the macro's outermost use.
    pub fn range(&self, span: Span) -> Option<FileRange> {
        let (file, start) = self.file_offset(span.start, |span| span.start)?;
        let end = match self.file_offset(span.end, |span| span.end) {
            Some((end_file, end)) if end_file == file => end.max(start),
            _ => start,
        };
        let text = self.text(file).as_str();
        let boundary = |offset: usize| (0..=offset).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        Some(FileRange { file, bytes: boundary(start)..boundary(end) })
    }

    /// Where a span starts.
    pub fn location(&self, span: Span) -> Option<Location<'_>> {
        let range = self.range(span)?;
        let line_index = self.text(range.file).line_index(range.bytes.start);
        let (file, line) = self.presumed_line(range.file, line_index);
        let line_start = self.text(range.file).line_starts()[line_index] as usize;
        Some(Location { file, line, column: (range.bytes.start - line_start) as u32 + 1 })
    }

    /// The file name and line number that `#line` directives give to a line.
    pub(crate) fn presumed_line(&self, file: FileId, line_index: usize) -> (&str, u32) {
        let file = &self.files[file.0 as usize];
        let earlier = file.renumberings.partition_point(|entry| entry.from_line_index <= line_index);
        match file.renumberings[..earlier].last() {
            Some(entry) => (&entry.name, entry.line.saturating_add((line_index - entry.from_line_index) as u32)),
            None => (&file.name, line_index as u32 + 1),
        }
    }

    /// The macros that the start of a span came through, innermost first.
    pub fn expansions(&self, mut span: Span) -> Vec<Expansion> {
        let mut chain = Vec::new();
        while let Some((start, Origin::Macro { name, body_start, used_at })) = self.region(span.start) {
            let ends_here = self.region(span.end).is_some_and(|(other, _)| other == start);
            let end = if ends_here { span.end.max(span.start) } else { span.start + 1 };
            let spelled_at = Span { start: span.start - start + body_start, end: end - start + body_start };
            chain.push(Expansion { name, spelled_at });
            span = used_at;
        }
        chain
    }

    /// An index of the places that are in macros. Making it looks at every expansion.
    pub fn macro_uses(&self) -> MacroUses<'_> {
        let use_of = |&(_, origin): &(u32, Origin)| match origin {
            Origin::Macro { used_at, .. } => Some(used_at),
            Origin::File(_) => None,
        };
        let mut uses: Vec<Span> = self.regions.iter().filter_map(use_of).collect();
        uses.sort_unstable_by_key(|used_at| used_at.start);
        let mut furthest = 0;
        for used_at in &mut uses {
            furthest = furthest.max(used_at.end);
            used_at.end = furthest;
        }
        MacroUses { sources: self, uses }
    }

    /// The `#include` lines that lead to a span, innermost first.
    pub fn include_chain(&self, span: Span) -> impl Iterator<Item = Span> {
        let includer = |span: &Span| Some(self.included_at(self.range(*span)?.file)).filter(|at| !at.is_nowhere());
        std::iter::successors(includer(&span), includer)
    }

    /// A key that sorts spans in the order in which the preprocessor met them.
    pub fn reading_order(&self, span: Span) -> Vec<u32> {
        let ranges = std::iter::once(span).chain(self.include_chain(span)).filter_map(|span| self.range(span));
        let mut key: Vec<u32> =
            ranges.map(|range| self.files[range.file.0 as usize].start + range.bytes.start as u32).collect();
        key.reverse();
        key
    }
}

/// The text that the uses of macros cover.
pub struct MacroUses<'a> {
    sources: &'a SourceMap,
    /// By their starts. Each is stretched to the end of any use around it, so the last that starts before a place
    /// decides.
    uses: Vec<Span>,
}

impl MacroUses<'_> {
    /// Whether a span starts in the body or in an argument of a macro.
    pub fn contains(&self, span: Span) -> bool {
        let is_in_body = matches!(self.sources.region(span.start), Some((_, Origin::Macro { .. })));
        let started = self.uses.partition_point(|used_at| used_at.start <= span.start);
        is_in_body || self.uses[..started].last().is_some_and(|used_at| span.start < used_at.end)
    }
}

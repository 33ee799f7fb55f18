//! Draws a message with its source lines, through codespan-reporting.

use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, Chars, Config, termcolor};
use hlsl::{FileId, SourceMap, Span};

use super::{Message, Note, Severity};

/// Longer lines are generated code, which would flood the terminal.
pub(super) const MAX_LINE_LENGTH: usize = 1000;

/// The message in the human format, with ANSI colours.
pub(super) fn render(
    sources: &SourceMap,
    message: &Message,
    span: Span,
    labels: &[(Span, String)],
    notes: &[Note],
) -> String {
    let diagnostic = match message.severity {
        Severity::Warning => Diagnostic::warning(),
        Severity::Error => Diagnostic::error(),
    };
    let mut diagnostic = diagnostic.with_message(message.headline());
    let secondary = labels.iter().map(|(span, text)| (LabelStyle::Secondary, *span, text.as_str()));
    for (label, (style, span, text)) in std::iter::once((LabelStyle::Primary, span, "")).chain(secondary).enumerate() {
        let (Some(range), Some(at)) = (sources.range(span), sources.location(span)) else { continue };
        let source = sources.text(range.file);
        let line_index = source.line_index(range.bytes.start);
        let file = View { label, file: range.file, name: at.file, line_shift: i64::from(at.line) - line_index as i64 };
        let line = line_range(sources, range.file, line_index);
        if line.len() > MAX_LINE_LENGTH {
            diagnostic.notes.push(format!("at {}:{}:{} {text}", at.file, at.line, at.column).trim_end().to_owned());
            continue;
        }
        let line_end = line.start + source.as_str()[line].trim_end().len();
        let first_line = range.bytes.start..range.bytes.end.min(line_end).max(range.bytes.start);
        diagnostic.labels.push(Label::new(style, file, first_line).with_message(text));
    }
    diagnostic.notes.extend(notes.iter().map(|note| match &note.location {
        Some(location) => format!("included from {location}"),
        None => note.text.clone(),
    }));
    let mut text = termcolor::Buffer::ansi();
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    match term::emit_to_write_style(&mut text, &config, &Sources(sources), &diagnostic) {
        Ok(()) => String::from_utf8_lossy(text.as_slice()).into_owned(),
        Err(_) => message.format(super::MessageFormat::Short),
    }
}

pub(super) fn line_range(sources: &SourceMap, file: FileId, line_index: usize) -> Range<usize> {
    let text = sources.text(file);
    let start_of = |index: usize| text.line_starts().get(index).map_or(text.as_str().len(), |&start| start as usize);
    start_of(line_index)..start_of(line_index + 1)
}

/// A file under the name and numbering that a `#line` gives it.
#[derive(Clone, Copy, PartialEq)]
struct View<'a> {
    /// Each label has its own view, so that each is headed by a place that editors can open.
    label: usize,
    file: FileId,
    name: &'a str,
    /// From a line's index to its number.
    line_shift: i64,
}

struct Sources<'a>(&'a SourceMap);

impl<'a> Files<'a> for Sources<'a> {
    type FileId = View<'a>;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, view: View<'a>) -> Result<&'a str, Error> {
        Ok(view.name)
    }

    fn source(&'a self, view: View<'a>) -> Result<&'a str, Error> {
        Ok(self.0.text(view.file).as_str())
    }

    fn line_index(&'a self, view: View<'a>, offset: usize) -> Result<usize, Error> {
        Ok(self.0.text(view.file).line_index(offset))
    }

    fn line_number(&'a self, view: View<'a>, line_index: usize) -> Result<usize, Error> {
        Ok((line_index as i64 + view.line_shift) as usize)
    }

    fn line_range(&'a self, view: View<'a>, line_index: usize) -> Result<Range<usize>, Error> {
        Ok(line_range(self.0, view.file, line_index))
    }
}

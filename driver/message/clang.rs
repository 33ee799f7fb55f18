//! Clang's layout of messages, which DXC has and which the tools around it parse.

use std::fmt::Write;

use hlsl::{SourceMap, Span};
use serde::{Deserialize, Serialize};

use super::snippet::{MAX_LINE_LENGTH, line_range};
use super::{Location, Message};

const TAB_STOP: usize = 8;

/// What the layout shows around a place, kept because a message outlives its sources.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Surroundings {
    /// The `#include` lines that lead there, outermost first.
    pub includers: Vec<Location>,
    /// The source line and a caret under it, as whole lines.
    pub excerpt: String,
}

/// The line in which `span` starts, and a caret under that start.
pub(super) fn excerpt(sources: &SourceMap, span: Span) -> Option<String> {
    let range = sources.range(span)?;
    let source = sources.text(range.file);
    let line = line_range(sources, range.file, source.line_index(range.bytes.start));
    if line.len() > MAX_LINE_LENGTH {
        return None;
    }
    let indent = expand_tabs(&source.as_str()[line.start..range.bytes.start]).chars().count();
    Some(format!("{}\n{:indent$}^\n", expand_tabs(source.as_str()[line].trim_end()), ""))
}

fn expand_tabs(line: &str) -> String {
    let mut pieces = line.split('\t');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let gap = TAB_STOP - text.chars().count() % TAB_STOP;
        text + &" ".repeat(gap) + piece
    })
}

/// As in Clang, an include chain is shown where it differs from that of the place before, and never for a note.
pub(super) fn render(messages: &[Message]) -> String {
    let mut text = String::new();
    let mut last_includers: &[Location] = &[];
    for message in messages {
        let includers = &message.surroundings.includers;
        if message.location.is_some() && std::mem::replace(&mut last_includers, includers) != includers {
            for includer in includers {
                let _ = writeln!(text, "In file included from {}:{}:", includer.file, includer.line);
            }
        }
        text += &heading(&message.location, message.severity.name(), &message.headline());
        text += &message.surroundings.excerpt;
        for note in message.notes.iter().filter(|note| !note.is_includer()) {
            text += &heading(&note.location, "note", &note.text);
            text += &note.surroundings.excerpt;
            if note.location.is_some() {
                last_includers = &note.surroundings.includers;
            }
        }
    }
    text
}

fn heading(location: &Option<Location>, kind: &str, text: &str) -> String {
    match location {
        Some(location) => format!("{location}: {kind}: {text}\n"),
        None => format!("{kind}: {text}\n"),
    }
}

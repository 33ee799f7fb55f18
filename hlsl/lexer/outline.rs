//! Finds a file's directives without lexing it, so that dead blocks and guarded headers cost one jump.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{IS_WORD_BYTE, Lexeme, comment_end, continuation, is_continued, lex, quoted_end};

/// A file as a list of sections, each lexed when a compile needs it.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub sections: Vec<Section>,
    was_opened: AtomicBool,
    /// The lexemes of each section. They are kept from a file's second reading on, since most files have only one.
    kept: OnceLock<Vec<OnceLock<Vec<Lexeme>>>>,
}

/// One directive, or the text between two.
#[derive(Debug)]
pub(crate) struct Section {
    pub kind: SectionKind,
    /// For `#if`, `#elif` and `#else`: the section that ends their block, or the end of the file.
    pub block_end: u32,
    bytes: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SectionKind {
    Text,
    Directive,
}

impl Outline {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut outline = Self::default();
        let mut open_blocks = Vec::new();
        let mut text_start = 0;
        while let Some(hash) = next_directive(bytes, text_start) {
            outline.push_text(bytes, text_start..hash);
            text_start = line_end(bytes, hash + 1);
            let index = outline.sections.len();
            let (closes, opens) = match directive_name(&bytes[..text_start], hash + 1) {
                b"if" | b"ifdef" | b"ifndef" => (false, true),
                b"elif" | b"else" => (true, true),
                b"endif" => (true, false),
                _ => (false, false),
            };
            if closes && let Some(opening) = open_blocks.pop() {
                let opening: &mut Section = &mut outline.sections[opening];
                opening.block_end = index as u32;
            }
            if opens {
                open_blocks.push(index);
            }
            outline.push(SectionKind::Directive, hash + 1..text_start);
        }
        outline.push_text(bytes, text_start..bytes.len());
        outline
    }

    /// Notes that the file is about to be read.
    pub fn open(&self) {
        if self.was_opened.swap(true, Ordering::Relaxed) {
            self.kept.get_or_init(|| vec![OnceLock::new(); self.sections.len()]);
        }
    }

    /// The lexemes of a section, given the text of the file. A directive's start after the `#`.
    pub fn lexemes<'a>(&'a self, section: usize, text: &str, scratch: &'a mut Vec<Lexeme>) -> &'a [Lexeme] {
        let Range { start, end } = self.sections[section].bytes;
        let (text, start) = (&text[..end as usize], start as usize);
        match self.kept.get() {
            Some(kept) => kept[section].get_or_init(|| lex(text, start, scratch).to_vec()),
            None => lex(text, start, scratch),
        }
    }

    fn push_text(&mut self, bytes: &[u8], range: Range<usize>) {
        if !bytes[range.clone()].iter().all(u8::is_ascii_whitespace) {
            self.push(SectionKind::Text, range);
        }
    }

    fn push(&mut self, kind: SectionKind, range: Range<usize>) {
        let bytes = range.start as u32..range.end as u32;
        self.sections.push(Section { kind, block_end: u32::MAX, bytes });
    }
}

/// The next `#` that is first on its line, outside comments and strings.
fn next_directive(bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut leading_comment_end = None;
    loop {
        at += memchr::memchr3(b'#', b'/', b'"', &bytes[at..])?;
        let starts_line = || {
            let blanks = bytes[..at].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0B | 0x0C)).count();
            let start = at - blanks;
            start == 0
                || leading_comment_end == Some(start)
                || matches!(bytes[start - 1], b'\n' | b'\r') && !is_continued(bytes, start - 1)
        };
        match bytes[at..] {
            [b'#', ..] if starts_line() => return Some(at),
            [b'/', b'*', ..] if starts_line() => {
                at = step(bytes, at);
                leading_comment_end = Some(at);
            }
            [b'"', b'\'', ..] if bytes[..at].ends_with(b"'") => at += 2,
            _ => at = step(bytes, at),
        }
    }
}

/// Steps over one comment, literal, line continuation or other byte.
fn step(bytes: &[u8], at: usize) -> usize {
    match bytes[at..] {
        [b'/', b'*' | b'/', ..] => comment_end(bytes, at).unwrap_or(bytes.len()),
        [b'"' | b'\'', ..] => quoted_end(bytes, at).unwrap_or_else(|line_end| line_end),
        [b'\\', ..] => at + continuation(bytes, at).max(1),
        _ => at + 1,
    }
}

fn line_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(offset) =
        bytes[at..].iter().position(|byte| matches!(byte, b'\n' | b'\r' | b'/' | b'"' | b'\'' | b'\\'))
    {
        at += offset;
        if matches!(bytes[at], b'\n' | b'\r') {
            return at;
        }
        at = step(bytes, at);
    }
    bytes.len()
}

fn directive_name(line: &[u8], mut at: usize) -> &[u8] {
    while matches!(line[at..], [b' ' | b'\t' | b'\\', ..] | [b'/', b'*', ..]) {
        at = step(line, at);
    }
    let length = line[at..].iter().take_while(|&&byte| IS_WORD_BYTE[byte as usize]).count();
    &line[at..at + length]
}

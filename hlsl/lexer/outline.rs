//! Finds a file's directives without lexing it, so that dead blocks and guarded headers cost one jump.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::shared::Shared;
use super::{IS_WORD_BYTE, Lexeme, comment_end, continuation, is_blank, is_continued, lex, quoted_end};

/// A file as a list of sections, each lexed when a compile needs it.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub sections: Vec<Section>,
    /// The offsets of backslashes that continue a `//` comment, but may be half a character of another encoding.
    pub doubtful_continuations: Vec<usize>,
    was_opened: AtomicBool,
    /// Made when a second compile opens the file, since most files serve only one.
    shared: OnceLock<Shared>,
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
        let mut outline = Self { doubtful_continuations: doubtful_continuations(text), ..Self::default() };
        let mut open_blocks = Vec::new();
        let mut text_start = 0;
        while let Some(hash) = next_directive(text, text_start) {
            outline.push_text(bytes, text_start..hash);
            text_start = line_end(bytes, hash + 1);
            let index = outline.sections.len();
            let (closes, opens) = match directive_name(&text[..text_start], hash + 1) {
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

    /// Notes that a compile is about to read the file, whose text this is.
    pub fn open(&self, text: &str) {
        if self.was_opened.swap(true, Ordering::Relaxed) {
            self.shared.get_or_init(|| Shared::new(self, text));
        }
    }

    /// The lexemes of all sections, if several compiles read the file.
    pub fn shared(&self) -> Option<&Shared> {
        self.shared.get()
    }

    /// Lexes a section, given the text of the file. A directive starts after the `#`.
    pub fn lex<'a>(&self, section: usize, text: &str, scratch: &'a mut Vec<Lexeme>) -> &'a [Lexeme] {
        let Range { start, end } = self.sections[section].bytes;
        lex(&text[..end as usize], start as usize, scratch)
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
fn next_directive(text: &str, mut at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut leading_comment_end = None;
    loop {
        at += memchr::memchr3(b'#', b'/', b'"', &bytes[at..])?;
        let starts_line = || {
            let start = text[..at].trim_end_matches(is_blank).len();
            let follows_line_end = || matches!(bytes[start - 1], b'\n' | b'\r') && !is_continued(bytes, start - 1);
            start == 0 || leading_comment_end == Some(start) || follows_line_end()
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

fn directive_name(line: &str, mut at: usize) -> &[u8] {
    let bytes = line.as_bytes();
    loop {
        at = line.len() - line[at..].trim_start_matches(is_blank).len();
        if !matches!(bytes[at..], [b'\\', ..] | [b'/', b'*', ..]) {
            break;
        }
        at = step(bytes, at);
    }
    let length = bytes[at..].iter().take_while(|&&byte| IS_WORD_BYTE[byte as usize]).count();
    &bytes[at..at + length]
}

/// In Shift-JIS, GBK and Big5, the second byte of a character can be that of a backslash.
fn doubtful_continuations(text: &str) -> Vec<usize> {
    let mut backslashes = Vec::new();
    if text.is_ascii() || !text.contains(char::REPLACEMENT_CHARACTER) {
        return backslashes;
    }
    let mut at = 0;
    while at < text.len() {
        let end = step(text.as_bytes(), at);
        if text.as_bytes()[at..].starts_with(b"//") {
            backslashes.extend(doubtful_backslash(&text[at..end]).map(|offset| at + offset));
        }
        at = end;
    }
    backslashes
}

/// The backslash before the first line of code that `comment` swallows, if it follows bytes that are not UTF-8.
fn doubtful_backslash(comment: &str) -> Option<usize> {
    let is_line_break = |character| matches!(character, '\n' | '\r');
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
    let harmless: usize = comment.split_inclusive(is_line_break).take_while(|line| !is_code(line)).map(str::len).sum();
    let before = comment[..harmless].trim_end().strip_suffix('\\').filter(|_| harmless < comment.len())?;
    let follows_a_lead_byte = before.ends_with(|last: char| !last.is_ascii());
    (follows_a_lead_byte && before.contains(char::REPLACEMENT_CHARACTER)).then_some(before.len())
}

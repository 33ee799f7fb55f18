//! Writes preprocessed tokens back as source text, for `-P`.

use super::{Preprocessed, quote};
use crate::{Interner, SourceMap, Span, Token, TokenFlags, TokenKind, lexer};

/// The longest gap that is written as empty lines rather than as a `#line`.
const MAX_EMPTY_LINES: u32 = 8;

/// Text that compiles to the same program, with `#line` directives that lead back to the original files.
pub fn print_tokens(preprocessed: &Preprocessed, interner: &Interner) -> String {
    let mut printer =
        Printer { sources: &preprocessed.sources, interner, text: String::new(), file: "", line: 0, previous: "" };
    let mut pragmas = preprocessed.pragmas.iter().peekable();
    for (index, token) in preprocessed.tokens.iter().enumerate() {
        while let Some((_, pragma)) = pragmas.next_if(|(position, _)| *position == index) {
            printer.start_line(pragma[0].span);
            printer.text.push_str("#pragma ");
            pragma.iter().for_each(|token| printer.write(token));
            printer.end_line();
        }
        if token.kind == TokenKind::End {
            break;
        }
        if token.flags.contains(TokenFlags::LINE_START) || printer.previous.is_empty() {
            let column = printer.start_line(token.span);
            printer.text.extend((1..column).map(|_| ' '));
        }
        printer.write(token);
    }
    printer.end_line();
    printer.text
}

struct Printer<'a> {
    sources: &'a SourceMap,
    interner: &'a Interner,
    text: String,
    /// Where a reader of the text believes its last line to be.
    file: &'a str,
    line: u32,
    /// The last token on that line.
    previous: &'a str,
}

impl<'a> Printer<'a> {
    fn end_line(&mut self) {
        if !std::mem::take(&mut self.previous).is_empty() {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
        }
    }

    /// Starts a line that counts as that of `span`, and returns the column of `span`.
    fn start_line(&mut self, span: Span) -> u32 {
        self.end_line();
        let Some(location) = self.sources.location(span) else { return 1 };
        match location.line.checked_sub(self.line) {
            Some(gap @ 0..=MAX_EMPTY_LINES) if location.file == self.file => self.text.extend((0..gap).map(|_| '\n')),
            _ => self.text += &format!("#line {} {}\n", location.line, quote(location.file)),
        }
        self.file = location.file;
        self.line = location.line;
        location.column
    }

    fn write(&mut self, token: &Token) {
        let spelling: &'a str = token.spelling(self.interner);
        if !self.previous.is_empty()
            && (token.flags.contains(TokenFlags::SPACE_BEFORE) || would_merge(self.previous, spelling))
        {
            self.text.push(' ');
        }
        self.text.push_str(spelling);
        self.previous = spelling;
    }
}

fn would_merge(left: &str, right: &str) -> bool {
    match (left, right) {
        ("/", _) if right.starts_with(['/', '*']) => true,
        (".", ".") => true,
        _ => lexer::token(&[left, right].concat(), 0).1 != left.len(),
    }
}

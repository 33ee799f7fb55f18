//! The C preprocessor, with DXC's search order, pragmas and number syntax.
//!
//! [`Preprocessor::next_unexpanded`] yields tokens from pending macro expansions and then from files, obeying the
//! directives that it passes. [`Preprocessor::next_expanded`] expands macros on top of that.

mod condition;
mod define;
mod directive;
mod expand;
mod include;
mod pragma;
mod print;
mod reader;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use include::IncludedOnce;
pub use include::{FileLoader, normalize_path};
pub use pragma::{WarningControl, WarningPragma};
pub use print::print_tokens;

use self::define::Macro;
use self::directive::Conditional;
use self::reader::Reader;
use crate::lexer::{Lexeme, MAX_TOKEN_LENGTH, SectionKind};
use crate::{
    Diagnostic, FileId, Group, Interner, SourceMap, SourceText, Span, Symbol, Token, TokenFlags, TokenKind, sym,
};

/// The most tokens that one compile may read from files and make by expanding macros.
const MAX_TOKENS: usize = 1 << 23;
/// How deeply macro arguments, and parentheses in `#if`, may nest.
const MAX_NESTING: usize = 256;

/// What the command line tells the preprocessor.
#[derive(Clone, Copy, Debug, Default)]
pub struct PreprocessOptions<'a> {
    /// `NAME` or `NAME=body`, the predefined macros first.
    pub defines: &'a [String],
    /// Each `-I`, in the order in which they are searched.
    pub include_directories: &'a [String],
    /// Expand the operands of `##` before pasting them, as FXC does.
    pub legacy_macro_expansion: bool,
    /// Keep the true files and lines, whatever `#line` says.
    pub ignore_line_directives: bool,
    /// Let characters that are not HLSL through, for output that will not be compiled.
    pub allow_stray_characters: bool,
    /// A macro whose value at the end of the input is wanted as a string.
    pub string_macro: Option<&'a str>,
}

/// The result of preprocessing.
#[derive(Debug, Default)]
pub struct Preprocessed {
    /// Ends with [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// What the spans of the tokens refer to.
    pub sources: SourceMap,
    /// Every `#pragma dxc diagnostic`, in order.
    pub warning_pragmas: Vec<WarningPragma>,
    /// The contents of the strings in [`PreprocessOptions::string_macro`], and its definition, if it has one.
    pub string_macro: Option<(String, Span)>,
    /// An error ended the work early, so the tokens are not worth parsing.
    pub incomplete: bool,
    /// Each pragma's tokens, and how many tokens came before it.
    pragmas: Vec<(usize, Vec<Token>)>,
}

/// Preprocesses the file called `name`.
pub fn preprocess(
    name: &str,
    text: Arc<SourceText>,
    options: &PreprocessOptions,
    loader: &dyn FileLoader,
    interner: &mut Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        options,
        loader,
        interner,
        diagnostics,
        output: Preprocessed::default(),
        files: Vec::new(),
        loaded: FxHashMap::default(),
        included_once: IncludedOnce::default(),
        macros: Vec::new(),
        reader: Reader::default(),
        line: Vec::new(),
        pending: Vec::new(),
        expanding: Vec::new(),
        inherited_flags: TokenFlags::empty(),
        pack_matrix: TokenFlags::empty(),
        token_count: 0,
        nesting: 0,
        counter: 0,
        end_of_input: Span::default(),
    };
    preprocessor.define_builtins();
    text.open();
    preprocessor.end_of_input = preprocessor.enter_file(name.into(), text, Span::default()).last_character();
    preprocessor.enter_command_line();
    preprocessor.run();
    preprocessor.output
}

/// A file that is being read.
struct OpenFile {
    id: FileId,
    text: Arc<SourceText>,
    /// The position of the file's first byte.
    base: u32,
    next_section: usize,
    conditionals: Vec<Conditional>,
}

struct Preprocessor<'a> {
    options: &'a PreprocessOptions<'a>,
    loader: &'a dyn FileLoader,
    interner: &'a mut Interner,
    diagnostics: &'a mut Vec<Diagnostic>,
    output: Preprocessed,
    files: Vec<OpenFile>,
    /// What the loader answered for each path.
    loaded: FxHashMap<String, Option<Arc<SourceText>>>,
    included_once: IncludedOnce,
    /// Indexed by symbol.
    macros: Vec<Option<Rc<Macro>>>,
    reader: Reader,
    /// Room for the tokens of one directive.
    line: Vec<Token>,
    /// The tokens to be read next, the first of them last.
    pending: Vec<Token>,
    /// The macros whose expansions are in `pending`, each with the length that `pending` has without it.
    expanding: Vec<(usize, Rc<Macro>)>,
    /// The layout of a macro's name, which passes to the next token.
    inherited_flags: TokenFlags,
    pack_matrix: TokenFlags,
    token_count: usize,
    nesting: usize,
    counter: u32,
    end_of_input: Span,
}

fn end_token(span: Span) -> Token {
    Token { kind: TokenKind::End, flags: TokenFlags::empty(), symbol: sym::EMPTY, span }
}

impl Preprocessor<'_> {
    fn run(&mut self) {
        loop {
            self.pass_plain_tokens();
            let mut token = self.next_expanded();
            match token.kind {
                TokenKind::End => break,
                TokenKind::Identifier if token.symbol == sym::PRAGMA_OPERATOR => self.pragma_operator(token),
                TokenKind::Unknown if !self.options.allow_stray_characters => self.report_stray(token),
                _ => {
                    token.flags |= self.pack_matrix;
                    self.output.tokens.push(token);
                }
            }
        }
        self.output.tokens.push(end_token(self.end_of_input));
        self.output.tokens.shrink_to_fit();
        self.output.string_macro = self.options.string_macro.and_then(|name| self.expand_to_string(name));
    }

    /// Moves to the output, all at once, the next tokens that need no closer look. Most are such.
    fn pass_plain_tokens(&mut self) {
        if !self.inherited_flags.is_empty() {
            return;
        }
        let is_special = |token: &Token| {
            matches!(token.kind, TokenKind::End | TokenKind::Unknown)
                | (token.symbol == sym::PRAGMA_OPERATOR)
                | self.macro_named(token.symbol).is_some()
        };
        let start = self.pending.iter().rposition(is_special).map_or(0, |special| special + 1);
        let plain = self.pending.drain(start..).rev();
        self.output.tokens.extend(plain.map(|token| Token { flags: token.flags | self.pack_matrix, ..token }));
    }

    /// Defines the command line's macros by way of a file, so that messages can show them.
    fn enter_command_line(&mut self) {
        let mut text = String::new();
        for define in self.options.defines {
            let (name, body) = define.split_once('=').unwrap_or((define, "1"));
            let body = body.lines().next().unwrap_or_default();
            // The comment keeps a final backslash from continuing the line.
            text.extend(["#define ", name, " ", body, if body.ends_with('\\') { "/**/\n" } else { "\n" }]);
        }
        self.enter_file("<command line>".into(), Arc::new(SourceText::new(text)), Span::default());
    }

    fn enter_file(&mut self, name: Arc<str>, text: Arc<SourceText>, included_at: Span) -> Span {
        let Some((id, span)) = self.output.sources.add_file(name, text.clone(), included_at) else {
            self.stop_at_size_limit(included_at);
            return Span::default();
        };
        if let [0, 1..=255, 0, ..] | [1..=255, 0, 1..=255, ..] = text.as_str().as_bytes() {
            let message = "this file has zero bytes; save it as UTF-8, or as UTF-16 with a byte order mark";
            self.stop(Diagnostic::error(span.slice(0..1), message));
            return span;
        }
        self.report_doubtful_continuations(id, &text, span);
        self.files.push(OpenFile { id, text, base: span.start, next_section: 0, conditionals: Vec::new() });
        span
    }

    /// Warns of comments that swallow a line only because of the file's encoding, at the file's first inclusion.
    fn report_doubtful_continuations(&mut self, file: FileId, text: &SourceText, whole: Span) {
        let backslashes = &text.outline().doubtful_continuations;
        let sources = &self.output.sources;
        if backslashes.is_empty() || sources.files().find(|&it| sources.name(it) == sources.name(file)) != Some(file) {
            return;
        }
        for &at in backslashes {
            let message =
                "this comment swallows the next line, because it is not UTF-8 and its last byte is a backslash";
            let warning = Diagnostic::warning(Group::InvalidSourceEncoding, whole.slice(at..at + 1), message);
            self.report(warning.with_note("save the file as UTF-8, or as UTF-16 with a byte order mark"));
        }
    }

    #[inline]
    fn next_unexpanded(&mut self) -> Token {
        loop {
            // A macro stays disabled until the token after its expansion is read.
            while let Some((_, finished)) = self.expanding.pop_if(|(length, _)| *length >= self.pending.len()) {
                finished.disabled.set(false);
            }
            if let Some(token) = self.pending.pop() {
                return token;
            }
            if !self.read_section() {
                return end_token(self.end_of_input);
            }
        }
    }

    /// Obeys the next directive, or makes the text up to it pending. False at the end of the input.
    fn read_section(&mut self) -> bool {
        let Some(file) = self.files.last_mut() else { return false };
        let text = file.text.clone();
        let base = file.base;
        let Some(section) = text.outline().sections.get(file.next_section) else {
            self.leave_file();
            return true;
        };
        let index = file.next_section;
        file.next_section += 1;
        let count;
        match section.kind {
            SectionKind::Text => {
                // Nothing is pending, or this section would not be read yet.
                count = self.reader.read((&text, base), index, |all| 0..all.len(), self.interner, &mut self.pending);
                self.pending.reverse();
            }
            SectionKind::Directive => {
                let mut line = std::mem::take(&mut self.line);
                line.clear();
                let needed = |all: &[Lexeme]| 0..define::needed_lexemes(all, text.as_str());
                count = self.reader.read((&text, base), index, needed, self.interner, &mut line);
                self.directive(&line, section.block_end as usize);
                self.line = line;
            }
        }
        self.count_tokens(count + 1, Span { start: base, end: base });
        true
    }

    fn leave_file(&mut self) {
        for conditional in self.files.pop().into_iter().flat_map(|file| file.conditionals) {
            self.error(conditional.span, "this conditional has no #endif");
        }
    }

    fn count_tokens(&mut self, count: usize, span: Span) {
        self.token_count += count;
        if self.token_count > MAX_TOKENS {
            self.stop(Diagnostic::error(span, format!("preprocessing exceeds the limit of {MAX_TOKENS} tokens")));
        }
    }

    /// Runs `inner` one level deeper, unless that is too deep.
    fn nested<T: Default>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> T) -> T {
        if self.nesting == MAX_NESTING {
            let message = format!("nesting in the preprocessor exceeds the limit of {MAX_NESTING} levels");
            self.stop(Diagnostic::error(span, message));
            return T::default();
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    fn report_stray(&mut self, token: Token) {
        let message = match &self.interner[token.symbol] {
            comment if comment.starts_with('/') => "this comment is never closed".to_owned(),
            quoted if quoted.starts_with(['"', '\'']) => "this quote is not closed on its line".to_owned(),
            "\u{FFFD}" => {
                "this byte is not UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark".to_owned()
            }
            word if word.starts_with(|first: char| first.is_alphanumeric() || first == '_') => {
                format!("this token exceeds the limit of {MAX_TOKEN_LENGTH} bytes")
            }
            character => format!("unexpected character `{character}`"),
        };
        self.error(token.span, message);
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if !self.output.incomplete {
            self.diagnostics.push(diagnostic);
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports an error and drops the rest of the input.
    fn stop(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.output.incomplete = true;
        self.files.clear();
        self.pending.clear();
        self.macros.clear();
    }

    fn stop_at_size_limit(&mut self, span: Span) {
        self.stop(Diagnostic::error(span, "the included files and expanded macros exceed the limit of 4 GiB"));
    }

    fn macro_named(&self, name: Symbol) -> Option<&Rc<Macro>> {
        self.macros.get(name.index())?.as_ref()
    }

    /// Tokens as text, with a space wherever the source had any.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if !text.is_empty() && token.flags.contains(TokenFlags::SPACE_BEFORE) {
                text.push(' ');
            }
            text.push_str(token.spelling(self.interner));
        }
        text
    }
}

/// The contents of a string literal, with the escapes that paths, pragmas and root signatures use resolved.
fn unquote(literal: &str) -> String {
    let mut characters = literal[1..literal.len() - 1].chars();
    let mut contents = String::new();
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            None => contents.push(character),
            Some(escaped @ ('\\' | '"' | '\'')) => contents.push(escaped),
            Some('n') => contents.push('\n'),
            Some('r') => contents.push('\r'),
            Some('t') => contents.push('\t'),
            Some(other) => contents.extend([character, other]),
        }
    }
    contents
}

/// A string literal that holds `contents`.
fn quote(contents: &str) -> String {
    format!("\"{}\"", contents.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

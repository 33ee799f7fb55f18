//! Tokens to a syntax tree, by recursive descent. After an error it resumes at the next statement or declaration.

mod annotation;
mod decl;
mod declarator;
mod expr;
mod literal;
mod meaning;
mod names;
mod specifier;
mod stmt;

use std::ops::Range;

use bumpalo::Bump;

use crate::ast::{Decl, Ident, Position};
use crate::{CheckOptions, Diagnostic, Group, Interner, Span, Symbol, Token, TokenKind, limits, sym};
use meaning::Names;

/// A declaration at file scope, with what the parser has to say about it.
pub(crate) struct Item<'a> {
    pub declaration: Decl<'a>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A declaration outside functions about which the parser has nothing to say.
pub(crate) struct Extent<'a> {
    pub declaration: Decl<'a>,
    pub tokens: Range<u32>,
    /// Those inside it, if it is a struct.
    pub members: Vec<Extent<'a>>,
}

/// A translation unit.
#[derive(Default)]
pub(crate) struct Unit<'a> {
    pub items: Vec<Item<'a>>,
    /// Those of the file and its namespaces, in order.
    pub extents: Vec<Extent<'a>>,
}

/// Parses a translation unit, whose last token is [`TokenKind::End`].
///
/// `omitted` has the tokens of whole declarations to leave out, in order. Without it, the unit has no extents.
pub(crate) fn parse<'a>(
    tokens: &[Token],
    omitted: Option<&[Range<u32>]>,
    arena: &'a Bump,
    interner: &mut Interner,
    options: &CheckOptions,
) -> Unit<'a> {
    let Some(&token) = tokens.first() else { return Unit::default() };
    let mut parser = Parser {
        tokens,
        position: 0,
        token,
        arena,
        names: Names::new(interner.count()),
        interner,
        options,
        diagnostics: Vec::new(),
        last_error: None,
        depth: 0,
        operators: 0,
        in_template_arguments: false,
        errors: 0,
        omitted,
        extents: Vec::new(),
    };
    let mut items = Vec::new();
    while !parser.at(TokenKind::End) {
        let declaration = parser.member(decl::Place::File);
        items.push(Item { declaration, diagnostics: std::mem::take(&mut parser.diagnostics) });
    }
    Unit { items, extents: parser.extents }
}

/// A syntax error that has been reported.
struct Reported;

type Parsed<T> = Result<T, Reported>;

struct Parser<'a, 't> {
    tokens: &'t [Token],
    position: usize,
    /// `tokens[position]`, or the second half of it after a `>>` was split.
    token: Token,
    arena: &'a Bump,
    interner: &'t mut Interner,
    options: &'t CheckOptions,
    names: Names,
    diagnostics: Vec<Diagnostic>,
    /// The position of the latest syntax error; one token gets one message.
    last_error: Option<usize>,
    errors: usize,
    depth: u32,
    /// How many operators the current full expression has, which bounds the height of its tree.
    operators: u32,
    /// Whether a `>` ends the expression.
    in_template_arguments: bool,
    /// The declarations to leave out that are still to come.
    omitted: Option<&'t [Range<u32>]>,
    extents: Vec<Extent<'a>>,
}

impl<'a> Parser<'a, '_> {
    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    fn token_at(&self, position: usize) -> Token {
        self.tokens[position.min(self.tokens.len() - 1)]
    }

    fn peek(&self, distance: usize) -> Token {
        self.token_at(self.position + distance)
    }

    fn seek(&mut self, position: usize) {
        self.position = position.min(self.tokens.len() - 1);
        self.token = self.tokens[self.position];
    }

    fn advance(&mut self) -> Token {
        let token = self.token;
        self.seek(self.position + 1);
        token
    }

    fn previous_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    fn eat_word(&mut self, word: Symbol) -> bool {
        let found = self.token.is_word(word);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) {
            return Ok(());
        }
        let wanted = format!("`{}`", kind.punctuation().unwrap_or_default());
        if kind != TokenKind::Semicolon {
            return self.expected(&wanted);
        }
        // The mistake is at the end of the previous line, and what follows it is usually sound.
        let reported = self.fail(self.previous_span().last_character(), self.expectation(&wanted));
        if self.token.flags.contains(crate::TokenFlags::LINE_START) { Ok(()) } else { reported }
    }

    /// An identifier that is no keyword.
    fn ident(&mut self) -> Parsed<Ident> {
        if !self.at_name() {
            return self.expected("a name");
        }
        Ok(self.take_ident())
    }

    /// Consumes the current token as an identifier.
    fn take_ident(&mut self) -> Ident {
        let ident = self.ident_here(self.token.symbol);
        self.advance();
        ident
    }

    fn ident_here(&self, symbol: Symbol) -> Ident {
        Ident { symbol, span: self.token.span, position: Position(self.position as u32) }
    }

    fn at_name(&self) -> bool {
        is_name(self.token)
    }

    /// Stands where a name may be left out.
    fn no_ident(&self) -> Ident {
        self.ident_here(sym::EMPTY)
    }

    fn expectation(&self, wanted: &str) -> String {
        match self.token.kind {
            TokenKind::End => format!("expected {wanted}, found the end of the file"),
            TokenKind::Identifier if is_reserved(self.token.symbol) => {
                format!("`{}` is a reserved word in HLSL", &self.interner[self.token.symbol])
            }
            _ => format!("expected {wanted}, found `{}`", self.token.spelling(self.interner)),
        }
    }

    fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        self.fail(self.token.span, self.expectation(wanted))
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Parsed<T> {
        if self.last_error.replace(self.position) != Some(self.position) {
            self.error(span, message);
        }
        Err(Reported)
    }

    /// Reports an error after which parsing goes on as it was.
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message));
        self.errors += 1;
        if self.errors > limits::ERRORS {
            self.abandon();
        }
    }

    fn warn(&mut self, group: Group, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(group, span, message));
    }

    /// Skips the rest of the input without a word about what is left open.
    fn abandon(&mut self) {
        self.seek(usize::MAX);
        self.last_error = Some(self.position);
    }

    fn exceed<T>(&mut self, message: String) -> Parsed<T> {
        let reported = self.fail(self.token.span, message);
        self.abandon();
        reported
    }

    /// Runs one level of recursion.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            return self.exceed(format!("nesting is deeper than the limit of {} levels", limits::NESTING));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn alloc<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    fn alloc_slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(nodes)
    }

    /// Items separated by commas, up to and including `close`.
    fn separated<T: Copy>(
        &mut self,
        close: TokenKind,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        let mut items = smallvec::SmallVec::<[T; 4]>::new();
        // Only a list in braces may end with a comma.
        let may_end = |items: &[T]| items.is_empty() || close == TokenKind::RightBrace;
        while !(self.at(close) && may_end(&items)) {
            items.push(item(self)?);
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(close)?;
        Ok(self.alloc_slice(&items))
    }

    /// Skips a failed statement or declaration that began at `start`: past its `;` or its block.
    fn recover(&mut self, start: usize) {
        let brace = |token: &Token| match token.kind {
            TokenKind::LeftBrace => 1,
            TokenKind::RightBrace => -1,
            _ => 0,
        };
        let mut open: i32 = self.tokens[start..self.position].iter().map(brace).sum();
        while !self.at(TokenKind::End) {
            if open <= 0 && self.at(TokenKind::RightBrace) && self.position > start {
                return;
            }
            let token = self.advance();
            open += brace(&token);
            if open <= 0 && matches!(token.kind, TokenKind::Semicolon | TokenKind::RightBrace) {
                return;
            }
        }
    }

    /// Skips from an opening token to just after its partner.
    fn skip_balanced(&mut self, open: TokenKind, close: TokenKind) -> Parsed<()> {
        self.expect(open)?;
        let mut depth = 1;
        while depth > 0 {
            if self.at(TokenKind::End) {
                return self.expect(close);
            }
            let kind = self.advance().kind;
            depth += i32::from(kind == open) - i32::from(kind == close);
        }
        Ok(())
    }
}

fn is_name(token: Token) -> bool {
    token.kind == TokenKind::Identifier && !is_keyword(token.symbol) && !is_reserved(token.symbol)
}

/// Words of the grammar that can never name anything.
fn is_keyword(word: Symbol) -> bool {
    use sym::*;
    matches!(
        word,
        AUTO | BREAK | CASE | CBUFFER | CENTROID | CLASS | COLUMN_MAJOR | CONST | CONTINUE | DEFAULT | DISCARD | DO
    ) || matches!(word, ELSE | ENUM | EXPORT | EXTERN | FALSE | FOR | GROUPSHARED | IF | IN | INLINE | INOUT)
        || matches!(word, INTERFACE | LINE | LINEADJ | LINEAR | NAMESPACE | NOINTERPOLATION | NOPERSPECTIVE)
        || matches!(word, OPERATOR | OUT | PACKOFFSET | POINT | REGISTER | RETURN | ROW_MAJOR | SHARED | SIZEOF)
        || matches!(word, SNORM | STATIC | STRUCT | SWITCH | TBUFFER | TEMPLATE | THIS | TRIANGLE | TRIANGLEADJ)
        || matches!(word, TRUE | TYPEDEF | TYPENAME | UNIFORM | UNORM | UNSIGNED | USING | WHILE)
}

/// Words of C++ that HLSL keeps without giving them a meaning.
fn is_reserved(word: Symbol) -> bool {
    use sym::*;
    matches!(word, CATCH | CHAR | CONST_CAST | DELETE | DYNAMIC_CAST | EXPLICIT | FRIEND | GOTO | LONG | MUTABLE)
        || matches!(word, NEW | PRIVATE | PROTECTED | PUBLIC | REINTERPRET_CAST | SHORT | SIGNED | STATIC_CAST)
        || matches!(word, THROW | TRY | UNION | VIRTUAL | VOLATILE)
}

//! Macro expansion.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::define::{Builtin, Macro};
use super::{Preprocessor, end_token, quote, unquote};
use crate::lexer::{self, MAX_TOKEN_LENGTH};
use crate::{Diagnostic, Group, Span, Token, TokenFlags, TokenKind, sym};

const LAYOUT: TokenFlags = TokenFlags::LINE_START.union(TokenFlags::SPACE_BEFORE);

/// The arguments of one use of a macro.
#[derive(Default)]
struct Arguments {
    tokens: Vec<Token>,
    ranges: SmallVec<[Range<usize>; 8]>,
    /// The closing parenthesis.
    end: Span,
}

impl Preprocessor<'_> {
    #[inline]
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_unexpanded();
            token.flags |= std::mem::take(&mut self.inherited_flags);
            match self.macro_named(token.symbol) {
                Some(definition) if definition.disabled.get() => token.flags |= TokenFlags::NO_EXPAND,
                Some(definition) if !token.flags.contains(TokenFlags::NO_EXPAND) => {
                    let is_called = self.pending.last().is_some_and(|next| next.kind == TokenKind::LeftParen);
                    if definition.parameters.is_none() || is_called {
                        self.expand(token, definition.clone());
                        continue;
                    }
                }
                _ => {}
            }
            return token;
        }
    }

    /// Makes `tokens` the next input, followed by an end token at `end`.
    pub(super) fn push_bounded(&mut self, tokens: &[Token], end: Span) {
        self.pending.push(end_token(end));
        self.pending.extend(tokens.iter().rev());
    }

    /// Expands the macros in `tokens`, which cannot take arguments from beyond them.
    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        let Some(last) = tokens.last() else { return Vec::new() };
        self.count_tokens(tokens.len(), last.span);
        self.nested(last.span, |this| {
            this.push_bounded(tokens, last.span);
            std::iter::repeat_with(|| this.next_expanded()).take_while(|token| token.kind != TokenKind::End).collect()
        })
    }

    /// The joined contents of the strings that the macro `name` expands to, and where it is defined.
    pub(super) fn expand_to_string(&mut self, name: &str) -> Option<(String, Span)> {
        let symbol = self.interner.get(name)?;
        let span = self.macro_named(symbol)?.span;
        let tokens = self.expand_all(&[Token { kind: TokenKind::Identifier, symbol, ..end_token(span) }]);
        let pieces = tokens.iter().map(|token| match token.kind {
            TokenKind::String => unquote(&self.interner[token.symbol]),
            _ => format!("{} ", token.spelling(self.interner)),
        });
        Some((pieces.collect(), span))
    }

    fn expand(&mut self, name: Token, definition: Rc<Macro>) {
        if let Some(&builtin) = definition.builtin {
            let value = self.builtin_value(builtin, name);
            let token = self.token_from_text(&value, name);
            return self.pending.extend(token);
        }
        let arguments = match &definition.parameters {
            Some(parameters) => self.read_arguments(name, &definition, parameters.len()),
            None => Some(Arguments::default()),
        };
        let Some(arguments) = arguments else { return };
        let body = self.body(&definition);
        if let (Some(first), Some(last)) = (body.first(), body.last()) {
            let used_at = name.span.to(arguments.end);
            let Some(start) = self.output.sources.add_expansion(name.symbol, first.span.to(last.span), used_at) else {
                return self.stop_at_size_limit(name.span);
            };
            let mut expansion = self.substitute(&definition, &arguments, start - first.span.start);
            if let Some(first) = expansion.first_mut() {
                first.flags -= LAYOUT;
            }
            definition.disabled.set(true);
            self.expanding.push((self.pending.len(), definition));
            self.pending.extend(expansion.iter().rev());
            self.count_tokens(1, name.span);
        }
        self.inherited_flags = name.flags & LAYOUT;
    }

    /// Reads up to the parenthesis that closes the next one, splitting at the commas of the first `limit` arguments.
    fn read_parenthesized(&mut self, name: Token, limit: usize) -> Option<Arguments> {
        let mut arguments = Arguments::default();
        let mut depth = 0usize;
        let mut start = 0;
        if self.pending.last().is_none_or(|next| next.kind != TokenKind::LeftParen) {
            self.error(name.span, format!("expected `(` after `{}`", &self.interner[name.symbol]));
            return None;
        }
        self.next_unexpanded();
        loop {
            let mut token = self.next_unexpanded();
            match token.kind {
                TokenKind::End => {
                    self.error(
                        name.span,
                        format!("the arguments of `{}` are never closed", &self.interner[name.symbol]),
                    );
                    self.pending.push(token);
                    return None;
                }
                TokenKind::RightParen if depth == 0 => {
                    arguments.ranges.push(start..arguments.tokens.len());
                    arguments.end = token.span;
                    return Some(arguments);
                }
                TokenKind::Comma if depth == 0 && arguments.ranges.len() + 1 < limit => {
                    arguments.ranges.push(start..arguments.tokens.len());
                    start = arguments.tokens.len();
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                _ if self.macro_named(token.symbol).is_some_and(|other| other.disabled.get()) => {
                    token.flags |= TokenFlags::NO_EXPAND;
                }
                _ => {}
            }
            token.flags -= TokenFlags::LINE_START;
            arguments.tokens.push(token);
        }
    }

    /// The tokens between the parentheses that follow `name`.
    pub(super) fn read_operand(&mut self, name: Token) -> Option<Vec<Token>> {
        Some(self.read_parenthesized(name, 1)?.tokens)
    }

    fn read_arguments(&mut self, name: Token, definition: &Macro, expected: usize) -> Option<Arguments> {
        let mut arguments = self.read_parenthesized(name, if definition.variadic { expected } else { usize::MAX })?;
        let given = arguments.ranges.len();
        // `F()` has one empty argument, which also does for none.
        let has_none = expected == 0 && given == 1 && arguments.tokens.is_empty();
        if definition.variadic && given + 1 == expected {
            arguments.ranges.push(0..0);
        } else if given != expected && !has_none {
            let required = expected - usize::from(definition.variadic);
            let plural = if required == 1 { "" } else { "s" };
            let message =
                format!("macro `{}` takes {required} argument{plural}, not {given}", &self.interner[name.symbol]);
            self.report(Diagnostic::error(name.span, message).with_label(definition.span, "it is defined here"));
            return None;
        }
        Some(arguments)
    }

    /// The macro's body with its parameters replaced and `#` and `##` applied. Its own tokens move by `shift`.
    fn substitute(&mut self, definition: &Macro, arguments: &Arguments, shift: u32) -> SmallVec<[Token; 32]> {
        let mut result = SmallVec::<[Token; 32]>::new();
        let mut expanded: SmallVec<[Option<Vec<Token>>; 8]> = arguments.ranges.iter().map(|_| None).collect();
        let moved = |token: &Token| Token {
            span: Span { start: token.span.start + shift, end: token.span.end + shift },
            ..*token
        };
        let written = |parameter: usize| &arguments.tokens[arguments.ranges[parameter].clone()];
        let mut body = self.body(definition).iter().map(moved).peekable();
        let mut paste_before = false;
        let mut left_is_empty = false;
        while let Some(token) = body.next() {
            let stringified = (token.kind == TokenKind::Hash && definition.parameters.is_some())
                .then(|| definition.parameter(&body.next()?))
                .flatten();
            let paste_after = body.next_if(|next| next.kind == TokenKind::HashHash).is_some();
            let parameter = definition.parameter(&token);
            let single = [stringified.map_or(token, |parameter| self.stringify(written(parameter), token))];
            let mut operand = match parameter {
                None => &single[..],
                // An operand of `##` is not expanded, except by FXC.
                Some(parameter) if (paste_before || paste_after) && !self.options.legacy_macro_expansion => {
                    written(parameter)
                }
                Some(parameter) => expanded[parameter].get_or_insert_with(|| self.expand_all(written(parameter))),
            };
            let is_empty = operand.is_empty();
            let mut layout = Some(token.flags & TokenFlags::SPACE_BEFORE);
            if paste_before
                && !left_is_empty
                && let Some(&left) = result.last()
            {
                let is_rest = definition.variadic && parameter == Some(arguments.ranges.len() - 1);
                if is_rest && left.kind == TokenKind::Comma {
                    // GNU C: `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
                    result.truncate(result.len() - usize::from(is_empty));
                } else if let Some(pasted) = operand.first().and_then(|&right| self.paste(left, right, token.span)) {
                    result.pop();
                    result.push(pasted);
                    operand = &operand[1..];
                    layout = None;
                }
            }
            let start = result.len();
            result.extend_from_slice(operand);
            if let (Some(first), Some(layout)) = (result.get_mut(start), layout) {
                first.flags = (first.flags - LAYOUT) | layout;
            }
            // Pasting nothing to something leaves something for the next `##`.
            left_is_empty = is_empty && (left_is_empty || !paste_before);
            paste_before = paste_after;
            self.count_tokens(operand.len(), token.span);
            if self.output.incomplete {
                return SmallVec::new();
            }
        }
        result
    }

    fn stringify(&mut self, tokens: &[Token], hash: Token) -> Token {
        let text = quote(&self.spell(tokens));
        self.count_tokens(text.len(), hash.span);
        Token { kind: TokenKind::String, symbol: self.interner.intern(&text), ..hash }
    }

    fn paste(&mut self, left: Token, right: Token, span: Span) -> Option<Token> {
        let text = [left.spelling(self.interner), right.spelling(self.interner)].concat();
        if text.len() > MAX_TOKEN_LENGTH {
            self.stop(Diagnostic::error(span, format!("a pasted token exceeds the limit of {MAX_TOKEN_LENGTH} bytes")));
            return None;
        }
        let pasted = self.token_from_text(&text, Token { span, ..left });
        if pasted.is_none() {
            let error = Diagnostic::error(span, format!("pasting makes `{text}`, which is not one token"));
            self.report(error.in_group(Group::InvalidTokenPaste));
        }
        pasted
    }

    /// The token that `text` spells, if it is exactly one, in the place of `replaced`.
    fn token_from_text(&mut self, text: &str, replaced: Token) -> Option<Token> {
        let (kind, end) = lexer::token(text, 0);
        let symbol = if kind.punctuation().is_some() { sym::EMPTY } else { self.interner.intern(text) };
        let token = Token { kind, symbol, flags: replaced.flags & LAYOUT, span: replaced.span };
        (end == text.len() && kind != TokenKind::Unknown).then_some(token)
    }

    fn builtin_value(&mut self, builtin: Builtin, name: Token) -> String {
        let sources = &self.output.sources;
        match builtin {
            Builtin::Line => sources.location(name.span).map_or(0, |location| location.line).to_string(),
            Builtin::File => quote(sources.location(name.span).map_or("", |location| location.file)),
            Builtin::BaseFile => quote(sources.files().next().map_or("", |main| sources.name(main))),
            Builtin::IncludeLevel => sources.include_chain(name.span).count().to_string(),
            Builtin::Counter => {
                self.counter += 1;
                (self.counter - 1).to_string()
            }
            Builtin::Fixed(text) => quote(text),
            Builtin::HasInclude => {
                let found = self.read_operand(name).is_some_and(|operand| self.has_include(name, &operand));
                u8::from(found).to_string()
            }
            Builtin::Query(answer) => u8::from(self.read_operand(name).is_some() && answer).to_string(),
        }
    }
}

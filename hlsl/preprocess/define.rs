//! Macro definitions.

use std::cell::Cell;
use std::rc::Rc;

use super::Preprocessor;
use crate::{Diagnostic, Span, Symbol, Token, TokenFlags, TokenKind, sym};

#[derive(Debug, Default)]
pub(super) struct Macro {
    pub span: Span,
    pub builtin: Option<Builtin>,
    /// `None` for a macro that is used without parentheses.
    pub parameters: Option<Vec<Symbol>>,
    /// The last parameter takes all remaining arguments.
    pub variadic: bool,
    pub body: Vec<Token>,
    /// Set while the macro's own expansion is being read.
    pub disabled: Cell<bool>,
}

/// A macro whose value is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    Line,
    File,
    BaseFile,
    IncludeLevel,
    Counter,
    /// A string that would make the output depend on the clock.
    Fixed(&'static str),
    HasInclude,
    /// One of Clang's queries, with the answer that it always gets.
    Query(bool),
}

const BUILTINS: &[(&str, Builtin)] = &[
    ("__LINE__", Builtin::Line),
    ("__FILE__", Builtin::File),
    ("__BASE_FILE__", Builtin::BaseFile),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__COUNTER__", Builtin::Counter),
    ("__DATE__", Builtin::Fixed("Jan  1 1970")),
    ("__TIME__", Builtin::Fixed("00:00:00")),
    ("__TIMESTAMP__", Builtin::Fixed("Thu Jan  1 00:00:00 1970")),
    ("__has_include", Builtin::HasInclude),
    ("__has_feature", Builtin::Query(false)),
    ("__has_extension", Builtin::Query(false)),
    ("__has_builtin", Builtin::Query(false)),
    ("__has_attribute", Builtin::Query(false)),
    ("__has_cpp_attribute", Builtin::Query(false)),
    ("__has_declspec_attribute", Builtin::Query(false)),
    ("__has_warning", Builtin::Query(true)),
];

impl Macro {
    /// Which parameter a token of the body names.
    pub fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref()?.iter().position(|&name| token.is_word(name))
    }

    fn is_same_as(&self, other: &Macro) -> bool {
        let essence = |(index, token): (usize, &Token)| {
            (token.kind, token.symbol, index > 0 && token.flags.contains(TokenFlags::SPACE_BEFORE))
        };
        (self.builtin, &self.parameters, self.variadic) == (other.builtin, &other.parameters, other.variadic)
            && self.body.iter().enumerate().map(essence).eq(other.body.iter().enumerate().map(essence))
    }

    /// Reads a parameter list that starts after `open`, and returns what follows it.
    fn read_parameters<'t>(&mut self, open: Span, mut rest: &'t [Token]) -> Result<&'t [Token], Diagnostic> {
        let parameters = self.parameters.insert(Vec::new());
        let expected = |rest: &[Token], what| {
            let span = rest.first().map_or(open, |token| token.span);
            Diagnostic::error(span, format!("expected {what} in the macro's parameter list"))
        };
        if let [Token { kind: TokenKind::RightParen, .. }, body @ ..] = rest {
            return Ok(body);
        }
        loop {
            match rest {
                [Token { kind: TokenKind::Ellipsis, .. }, ..] => parameters.push(sym::VA_ARGS),
                [name @ Token { kind: TokenKind::Identifier, .. }, after @ ..] => {
                    if parameters.contains(&name.symbol) {
                        return Err(Diagnostic::error(name.span, "the macro already has a parameter of this name"));
                    }
                    parameters.push(name.symbol);
                    rest = after;
                }
                _ => return Err(expected(rest, "a name")),
            }
            if let [Token { kind: TokenKind::Ellipsis, .. }, after @ ..] = rest {
                self.variadic = true;
                rest = after;
            }
            match rest {
                [Token { kind: TokenKind::RightParen, .. }, body @ ..] => return Ok(body),
                [Token { kind: TokenKind::Comma, .. }, after @ ..] if !self.variadic => rest = after,
                _ => return Err(expected(rest, "`)`")),
            }
        }
    }

    /// Reads what follows the name in a `#define`.
    fn read(name: Token, mut rest: &[Token]) -> Result<Self, Diagnostic> {
        let mut definition = Macro { span: name.span, ..Macro::default() };
        if let [open @ Token { kind: TokenKind::LeftParen, .. }, after @ ..] = rest
            && !open.flags.contains(TokenFlags::SPACE_BEFORE)
        {
            rest = definition.read_parameters(open.span, after)?;
        }
        if let Some(paste) = rest.first().into_iter().chain(rest.last()).find(|end| end.kind == TokenKind::HashHash) {
            return Err(Diagnostic::error(paste.span, "`##` needs a token on both sides"));
        }
        for (index, hash) in rest.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Hash) {
            if definition.parameters.is_some()
                && rest.get(index + 1).and_then(|next| definition.parameter(next)).is_none()
            {
                return Err(Diagnostic::error(hash.span, "`#` must be followed by a parameter of the macro"));
            }
        }
        definition.body = rest.to_vec();
        Ok(definition)
    }
}

impl Preprocessor<'_> {
    pub(super) fn define_builtins(&mut self) {
        for &(name, builtin) in BUILTINS {
            let name = self.interner.intern(name);
            *self.macro_slot(name) = Some(Rc::new(Macro { builtin: Some(builtin), ..Macro::default() }));
        }
    }

    pub(super) fn macro_slot(&mut self, name: Symbol) -> &mut Option<Rc<Macro>> {
        if self.macros.len() <= name.index() {
            self.macros.resize(self.interner.count(), None);
        }
        &mut self.macros[name.index()]
    }

    pub(super) fn define(&mut self, name: Token, rest: &[Token]) {
        if name.symbol == sym::DEFINED {
            return self.error(name.span, "`defined` cannot be the name of a macro");
        }
        let definition = match Macro::read(name, rest) {
            Ok(definition) => Rc::new(definition),
            Err(error) => return self.report(error),
        };
        if let Some(previous) = self.macro_slot(name.symbol).replace(definition.clone())
            && !previous.is_same_as(&definition)
        {
            let group = if previous.builtin.is_some() { "builtin-macro-redefined" } else { "macro-redefined" };
            let message = format!("macro `{}` is redefined", &self.interner[name.symbol]);
            self.report(
                Diagnostic::warning(group, name.span, message).with_label(previous.span, "it was defined here"),
            );
        }
    }
}

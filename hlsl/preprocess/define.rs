//! Macro definitions. Most macros of a header are never used, so a body stays in its file until it is needed.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::{OpenFile, Preprocessor};
use crate::lexer::Lexeme;
use crate::{Diagnostic, FileId, Group, Span, Symbol, Token, TokenFlags, TokenKind, sym};

#[derive(Debug, Default)]
pub(super) struct Macro {
    pub span: Span,
    pub builtin: Option<&'static Builtin>,
    /// `None` for a macro that is used without parentheses.
    pub parameters: Option<SmallVec<[Symbol; 4]>>,
    /// The last parameter takes all remaining arguments.
    pub variadic: bool,
    /// `None` for a built-in macro.
    place: Option<Place>,
    body: OnceCell<Box<[Token]>>,
    /// Set while the macro's own expansion is being read.
    pub disabled: Cell<bool>,
}

/// Where the body of a macro is written.
#[derive(Clone, Copy, Debug)]
struct Place {
    file: FileId,
    section: u32,
    first_lexeme: u32,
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

/// How many tokens `define` and a name are.
const NAME_END: usize = 2;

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

/// How many lexemes of a directive it takes to obey it: all but a macro's body, if that can hold no mistake.
pub(super) fn needed_lexemes(line: &[Lexeme], text: &str) -> usize {
    let is_operator = |lexeme: &Lexeme| matches!(lexeme.kind, TokenKind::Hash | TokenKind::HashHash);
    match line {
        [word, _name, next, ..] if word.spelling(text) == "define" && !line.iter().any(is_operator) => {
            if opens_parameters(next.kind, next.flags) {
                line.iter().position(|last| last.kind == TokenKind::RightParen).map_or(line.len(), |last| last + 1)
            } else {
                NAME_END
            }
        }
        _ => line.len(),
    }
}

/// Whether a token that follows the name of a new macro starts a parameter list.
fn opens_parameters(kind: TokenKind, flags: TokenFlags) -> bool {
    kind == TokenKind::LeftParen && !flags.contains(TokenFlags::SPACE_BEFORE)
}

impl Macro {
    /// Which parameter a token of the body names.
    pub fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref()?.iter().position(|&name| token.is_word(name))
    }

    /// Reads a parameter list that starts after `open`, and returns what follows it.
    fn read_parameters<'t>(&mut self, open: Span, mut rest: &'t [Token]) -> Result<&'t [Token], Diagnostic> {
        let parameters = self.parameters.insert(SmallVec::new());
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

    /// Reads what follows the name in the `#define` that is the last section read of `file`.
    fn read(name: Token, mut rest: &[Token], file: &OpenFile) -> Result<Self, Diagnostic> {
        let mut definition = Macro { span: name.span, ..Macro::default() };
        let length = NAME_END + rest.len();
        if let [open, after @ ..] = rest
            && opens_parameters(open.kind, open.flags)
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
        let section = file.next_section as u32 - 1;
        let first_lexeme = (length - rest.len()) as u32;
        definition.place = Some(Place { file: file.id, section, first_lexeme });
        Ok(definition)
    }
}

impl Preprocessor<'_> {
    pub(super) fn define_builtins(&mut self) {
        for (name, builtin) in BUILTINS {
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

    pub(super) fn body<'m>(&mut self, definition: &'m Macro) -> &'m [Token] {
        let Some(Place { file, section, first_lexeme }) = definition.place else { return &[] };
        definition.body.get_or_init(|| {
            let text = self.output.sources.placed_text(file);
            let mut body = Vec::new();
            self.reader.read(text, section as usize, |all| first_lexeme as usize..all.len(), self.interner, &mut body);
            body.into()
        })
    }

    fn are_same(&mut self, one: &Macro, other: &Macro) -> bool {
        let essence = |(index, token): (usize, &Token)| {
            (token.kind, token.symbol, index > 0 && token.flags.contains(TokenFlags::SPACE_BEFORE))
        };
        (one.builtin, &one.parameters, one.variadic) == (other.builtin, &other.parameters, other.variadic)
            && self.body(one).iter().enumerate().map(essence).eq(self.body(other).iter().enumerate().map(essence))
    }

    pub(super) fn define(&mut self, name: Token, rest: &[Token]) {
        if name.symbol == sym::DEFINED {
            return self.error(name.span, "`defined` cannot be the name of a macro");
        }
        let file = self.files.last().expect("a directive is in a file");
        let definition = match Macro::read(name, rest, file) {
            Ok(definition) => Rc::new(definition),
            Err(error) => return self.report(error),
        };
        if let Some(previous) = self.macro_slot(name.symbol).replace(definition.clone())
            && !self.are_same(&previous, &definition)
        {
            let group = if previous.builtin.is_some() { Group::BuiltinMacroRedefined } else { Group::MacroRedefined };
            let message = format!("macro `{}` is redefined", &self.interner[name.symbol]);
            self.report(
                Diagnostic::warning(group, name.span, message).with_label(previous.span, "it was defined here"),
            );
        }
    }
}

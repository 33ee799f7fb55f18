//! Names, and the little that the grammar must know of them: `a<b>(c)` and `(a)-b` parse by what `a` is.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Parsed, Parser, is_name};
use crate::ast::{Ident, Name, Segment, TemplateArgument};
use crate::predeclared::{self, Predeclared};
use crate::{Interner, Symbol, TokenKind, Version, sym};

/// A namespace, record or enum.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(usize);

const FILE: ScopeId = ScopeId(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// Undeclared, declared further down in its struct, or a member of a template parameter.
    Unknown,
    Value,
    FunctionTemplate,
    /// With the scope of its members, if that is known.
    Type(Option<ScopeId>),
    TypeTemplate(Option<ScopeId>),
    Namespace(ScopeId),
}

impl Meaning {
    pub(super) fn is_type(self) -> bool {
        matches!(self, Self::Type(_) | Self::TypeTemplate(_))
    }

    pub(super) fn scope(self) -> Option<ScopeId> {
        match self {
            Self::Type(scope) | Self::TypeTemplate(scope) => scope,
            Self::Namespace(scope) => Some(scope),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Word {
    /// What the name means where the parser stands; `None` until first asked.
    visible: Option<Meaning>,
    /// Whether any scope declares a template of this name.
    names_template: bool,
}

#[derive(Default)]
struct Scope {
    members: Vec<(Symbol, Meaning)>,
    /// Base classes and the targets of `using namespace`.
    imports: Vec<ScopeId>,
}

/// The declared names. The visible meaning of each is kept in a table by symbol, and restored when a scope ends.
pub(super) struct Names {
    words: Vec<Word>,
    hidden: Vec<(Symbol, Option<Meaning>)>,
    scopes: Vec<Scope>,
    members: FxHashMap<(ScopeId, Symbol), Meaning>,
    /// The scope that declarations join; `None` in a function.
    current: Option<ScopeId>,
}

/// What [`Names::leave`] returns to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    hidden: usize,
    current: Option<ScopeId>,
}

impl Names {
    pub(super) fn new(symbols: usize) -> Self {
        Self {
            words: vec![Word::default(); symbols],
            hidden: Vec::new(),
            scopes: vec![Scope::default()],
            members: FxHashMap::default(),
            current: Some(FILE),
        }
    }

    fn word(&mut self, name: Symbol) -> &mut Word {
        if name.index() >= self.words.len() {
            self.words.resize(name.index() + 1, Word::default());
        }
        &mut self.words[name.index()]
    }

    pub(super) fn new_scope(&mut self) -> ScopeId {
        self.scopes.push(Scope::default());
        ScopeId(self.scopes.len() - 1)
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { hidden: self.hidden.len(), current: self.current }
    }

    /// Enters a block, or with `scope` a namespace or record.
    pub(super) fn enter(&mut self, scope: Option<ScopeId>) -> Mark {
        let mark = self.mark();
        self.current = scope;
        if let Some(scope) = scope {
            self.reveal(scope);
        }
        mark
    }

    pub(super) fn leave(&mut self, mark: Mark) {
        for (name, meaning) in self.hidden.drain(mark.hidden..).rev() {
            self.words[name.index()].visible = meaning;
        }
        self.current = mark.current;
    }

    /// `scope` and all that it imports, nearest first.
    fn closure(&self, scope: ScopeId) -> SmallVec<[ScopeId; 4]> {
        crate::imports::closure(scope, |scope| &self.scopes[scope.0].imports)
    }

    /// Makes the members of `scope` visible without qualification.
    pub(super) fn reveal(&mut self, scope: ScopeId) {
        for scope in self.closure(scope).into_iter().rev() {
            for index in 0..self.scopes[scope.0].members.len() {
                let (name, meaning) = self.scopes[scope.0].members[index];
                self.show(name, meaning);
            }
        }
    }

    pub(super) fn import(&mut self, scope: ScopeId) {
        if let Some(current) = self.current {
            self.scopes[current.0].imports.push(scope);
        }
        self.reveal(scope);
    }

    /// Makes a name visible without adding it to the current scope, as for a template parameter.
    pub(super) fn show(&mut self, name: Symbol, meaning: Meaning) {
        let before = self.word(name).visible.replace(meaning);
        self.hidden.push((name, before));
    }

    pub(super) fn declare(&mut self, name: Symbol, meaning: Meaning) {
        if name == sym::EMPTY {
            return;
        }
        self.word(name).names_template |= matches!(meaning, Meaning::FunctionTemplate | Meaning::TypeTemplate(_));
        self.show(name, meaning);
        if let Some(scope) = self.current
            && self.members.insert((scope, name), meaning) != Some(meaning)
        {
            self.scopes[scope.0].members.push((name, meaning));
        }
    }

    /// What the current scope itself declares `name` to be.
    pub(super) fn declared_here(&self, name: Symbol) -> Option<Meaning> {
        self.members.get(&(self.current?, name)).copied()
    }

    /// Ends a template's parameters, keeping what was declared under them.
    pub(super) fn leave_template(&mut self, mark: Mark, parameters: usize) {
        let names: Vec<Symbol> = self.hidden[mark.hidden..].iter().skip(parameters).map(|entry| entry.0).collect();
        let declared: Vec<_> = names.into_iter().map(|name| (name, self.word(name).visible)).collect();
        self.leave(mark);
        for (name, meaning) in declared {
            self.show(name, meaning.unwrap_or(Meaning::Unknown));
        }
    }

    pub(super) fn lookup(&mut self, name: Symbol, interner: &Interner) -> Meaning {
        *self.word(name).visible.get_or_insert_with(|| built_in(&interner[name]))
    }

    fn member(&self, scope: ScopeId, name: Symbol, interner: &Interner) -> Meaning {
        let declared = self.closure(scope).into_iter().find_map(|scope| self.members.get(&(scope, name)));
        declared.copied().unwrap_or_else(|| built_in(&interner[name]))
    }
}

/// Built-in types count as types in every namespace; the checker knows where they really are.
fn built_in(name: &str) -> Meaning {
    match predeclared::find_type(name) {
        Some(Predeclared::Void | Predeclared::String | Predeclared::Numeric { .. }) => Meaning::Type(None),
        Some(_) => Meaning::TypeTemplate(None),
        None => Meaning::Unknown,
    }
}

/// How far to look for the `>` of template arguments.
const LOOKAHEAD: usize = 1024;

impl<'a> Parser<'a, '_> {
    pub(super) fn meaning(&mut self, name: Symbol) -> Meaning {
        self.names.lookup(name, self.interner)
    }

    /// What `name` means after `qualifier::`.
    fn meaning_in(&mut self, qualifier: Option<Meaning>, name: Symbol) -> Meaning {
        match qualifier.map(Meaning::scope) {
            None => self.meaning(name),
            Some(Some(scope)) => self.names.member(scope, name, self.interner),
            Some(None) => built_in(&self.interner[name]),
        }
    }

    /// The position after the `>` that matches the `<` at `position`.
    fn skip_angles(&self, position: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (0, 0);
        for (position, token) in self.tokens.iter().enumerate().skip(position).take(LOOKAHEAD) {
            match token.kind {
                TokenKind::LeftParen | TokenKind::LeftBracket => brackets += 1,
                TokenKind::RightParen | TokenKind::RightBracket if brackets > 0 => brackets -= 1,
                TokenKind::RightParen | TokenKind::RightBracket | TokenKind::Semicolon | TokenKind::LeftBrace => break,
                _ if brackets > 0 => {}
                TokenKind::Less => angles += 1,
                TokenKind::Greater => angles -= 1,
                TokenKind::GreaterGreater => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(position + 1);
            }
        }
        None
    }

    /// Whether a `<` at `position` opens template arguments for `name`.
    pub(super) fn opens_arguments(&mut self, name: Symbol, meaning: Meaning, position: usize) -> bool {
        if self.token_at(position).kind != TokenKind::Less {
            return false;
        }
        match meaning {
            Meaning::FunctionTemplate | Meaning::TypeTemplate(_) => true,
            Meaning::Unknown => {
                let first = self.token_at(position + 1);
                let likely = self.names.word(name).names_template
                    || (is_name(first) && self.meaning(first.symbol) != Meaning::Value)
                    || (first.kind == TokenKind::Identifier && !is_name(first) && first.symbol != sym::THIS);
                likely
                    && self.skip_angles(position).is_some_and(|end| {
                        matches!(self.token_at(end).kind, TokenKind::LeftParen | TokenKind::ColonColon)
                    })
            }
            _ => false,
        }
    }

    /// Looks at the name that starts at `position` without consuming it: its meaning, and the position after it.
    pub(super) fn scan_name(&mut self, mut position: usize) -> Option<(Meaning, usize)> {
        let mut qualifier = None;
        if self.token_at(position).kind == TokenKind::ColonColon {
            qualifier = Some(Meaning::Namespace(FILE));
            position += 1;
        }
        loop {
            let forced = qualifier.is_some() && self.token_at(position).is_word(sym::TEMPLATE);
            position += usize::from(forced);
            let token = self.token_at(position);
            if !is_name(token) {
                return None;
            }
            let meaning = self.meaning_in(qualifier, token.symbol);
            position += 1;
            if forced || self.opens_arguments(token.symbol, meaning, position) {
                match self.skip_angles(position) {
                    Some(end) => position = end,
                    None => return Some((meaning, position)),
                }
            }
            if self.token_at(position).kind != TokenKind::ColonColon {
                return Some((meaning, position));
            }
            qualifier = Some(meaning);
            position += 1;
        }
    }

    /// A possibly qualified name with its meaning. Where only a type can stand, any `<` opens arguments.
    pub(super) fn name(&mut self, is_type: bool) -> Parsed<(Name<'a>, Meaning)> {
        let (name, meaning, _) = self.qualified_name(is_type)?;
        Ok((name, meaning))
    }

    /// As [`Self::name`], and also the scopes that its qualifiers name.
    pub(super) fn qualified_name(&mut self, is_type: bool) -> Parsed<(Name<'a>, Meaning, SmallVec<[ScopeId; 2]>)> {
        let mut qualifiers = SmallVec::<[Segment; 2]>::new();
        let mut scopes = SmallVec::new();
        let mut qualifier = None;
        if self.at(TokenKind::ColonColon) {
            qualifiers.push(Segment { ident: self.no_ident(), arguments: None });
            qualifier = Some(Meaning::Namespace(FILE));
            self.advance();
        }
        loop {
            let forced = qualifier.is_some() && self.eat_word(sym::TEMPLATE);
            let ident = self.ident_or_operator()?;
            let meaning = self.meaning_in(qualifier, ident.symbol);
            let has_arguments = self.at(TokenKind::Less)
                && (forced
                    || (is_type && meaning == Meaning::Unknown)
                    || self.opens_arguments(ident.symbol, meaning, self.position));
            let last = Segment { ident, arguments: has_arguments.then(|| self.template_arguments()).transpose()? };
            if !self.eat(TokenKind::ColonColon) {
                return Ok((Name { qualifiers: self.alloc_slice(&qualifiers), last }, meaning, scopes));
            }
            qualifiers.push(last);
            scopes.extend(meaning.scope());
            qualifier = Some(meaning);
        }
    }

    /// An identifier, or an operator's name as one symbol such as `operator+`.
    pub(super) fn ident_or_operator(&mut self) -> Parsed<Ident> {
        if !self.token.is_word(sym::OPERATOR) {
            return self.ident();
        }
        self.require(Version::V2021, "operator overloading");
        let span = self.advance().span;
        let spelling = match self.token.kind {
            TokenKind::LeftParen if self.peek(1).kind == TokenKind::RightParen => "()",
            TokenKind::LeftBracket if self.peek(1).kind == TokenKind::RightBracket => "[]",
            TokenKind::Identifier if matches!(self.token.symbol, sym::NEW | sym::DELETE) => {
                return self.expected("an operator");
            }
            TokenKind::Identifier => return self.fail(span, "conversion operators cannot be declared in HLSL"),
            kind => match kind.punctuation() {
                Some(spelling) => spelling,
                None => return self.expected("an operator"),
            },
        };
        self.seek(self.position + if matches!(spelling, "()" | "[]") { 2 } else { 1 });
        Ok(Ident { symbol: self.interner.intern(&format!("operator{spelling}")), span })
    }

    /// Reports the current token unless the language version has `feature`.
    pub(super) fn require(&mut self, version: Version, feature: &str) {
        if self.options.version < version {
            self.error(self.token.span, format!("{feature} needs `-HV {}` or later", version.name()));
        }
    }

    /// `<…>`
    pub(super) fn template_arguments(&mut self) -> Parsed<&'a [TemplateArgument<'a>]> {
        self.expect(TokenKind::Less)?;
        let mut arguments = SmallVec::<[TemplateArgument; 4]>::new();
        if !self.at(TokenKind::Greater) && !self.at(TokenKind::GreaterGreater) {
            arguments.push(self.template_argument()?);
            while self.eat(TokenKind::Comma) {
                arguments.push(self.template_argument()?);
            }
        }
        self.close_angle()?;
        Ok(self.alloc_slice(&arguments))
    }

    pub(super) fn template_argument(&mut self) -> Parsed<TemplateArgument<'a>> {
        let outer = std::mem::replace(&mut self.in_template_arguments, true);
        let argument = self.nested(|parser| match parser.at_type_name() {
            true => parser.type_name().map(TemplateArgument::Type),
            false => parser.conditional().map(TemplateArgument::Value),
        });
        self.in_template_arguments = outer;
        argument
    }

    /// Consumes a `>`, which may be the first character of a longer token.
    pub(super) fn close_angle(&mut self) -> Parsed<()> {
        match self.token.kind {
            TokenKind::GreaterGreater => {
                if self.options.version < Version::V202x {
                    self.error(self.token.span, "write `> >` to close two template argument lists before `-HV 202x`");
                }
                self.token.kind = TokenKind::Greater;
                Ok(())
            }
            _ => self.expect(TokenKind::Greater),
        }
    }
}

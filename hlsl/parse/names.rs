//! Names, with their qualifiers and template arguments.

use smallvec::SmallVec;

use super::meaning::{FILE, Meaning};
use super::{Parsed, Parser, is_name};
use crate::ast::{Ident, Name, Segment, TemplateArgument, TypeName};
use crate::nesting::ScopeId;
use crate::{Symbol, TokenKind, Version, sym};

/// How far to look for the `>` of template arguments after a name that may be no template.
const LOOKAHEAD: usize = 1024;

impl<'a> Parser<'a, '_> {
    pub(super) fn meaning(&mut self, name: Symbol) -> Meaning {
        self.names.lookup(name, self.interner)
    }

    /// What `name` means after `qualifier::`.
    fn meaning_in(&mut self, qualifier: Option<Meaning>, name: Symbol) -> Meaning {
        match qualifier {
            None => self.meaning(name),
            Some(qualifier) => self.names.member(qualifier, name, self.interner),
        }
    }

    /// The position after the `>` that matches the `<` at `start`, if that is among the next `most` tokens.
    fn skip_angles(&mut self, start: usize, most: usize) -> Option<usize> {
        let mut angles = 1;
        let mut brackets = 0;
        for position in (start + 1..self.tokens.len()).take(most) {
            match self.token_at(position).kind {
                TokenKind::LeftParen | TokenKind::LeftBracket => brackets += 1,
                TokenKind::RightParen | TokenKind::RightBracket if brackets > 0 => brackets -= 1,
                TokenKind::RightParen | TokenKind::RightBracket | TokenKind::Semicolon | TokenKind::LeftBrace => break,
                _ if brackets > 0 => {}
                TokenKind::Less if self.may_name_template(position - 1) => angles += 1,
                TokenKind::Greater => angles -= 1,
                TokenKind::GreaterGreater if self.is_shift_in_arguments(position) => {}
                TokenKind::GreaterGreater => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(position + 1);
            }
        }
        None
    }

    /// Whether a `<` after the token at `position` can open template arguments. Otherwise it compares.
    fn may_name_template(&mut self, position: usize) -> bool {
        let token = self.tokens[position];
        let before = self.tokens[position - 1];
        if !is_name(token) {
            return false;
        }
        let meaning = self.meaning(token.symbol);
        match before.kind {
            TokenKind::ColonColon | TokenKind::Dot => meaning.is_template() || self.names.names_template(token.symbol),
            _ => meaning != Meaning::Value || before.is_word(sym::TEMPLATE),
        }
    }

    /// Before HLSL 202x, `a<8 >> 1>` holds a shift.
    pub(super) fn is_shift_in_arguments(&self, position: usize) -> bool {
        self.options.version < Version::V202x && self.token_at(position + 1).kind == TokenKind::Number
    }

    /// If `decltype(…)::` starts at `position`, the position after it.
    fn skip_decltype_qualifier(&self, position: usize) -> Option<usize> {
        if !self.is_decltype(position) {
            return None;
        }
        let mut depth = 0;
        let length = self.tokens[position + 1..].iter().position(|token| {
            depth += i32::from(token.kind == TokenKind::LeftParen) - i32::from(token.kind == TokenKind::RightParen);
            depth == 0 || token.kind == TokenKind::Semicolon
        })?;
        let after = position + length + 2;
        (self.token_at(after).kind == TokenKind::ColonColon).then_some(after + 1)
    }

    /// Whether `decltype(…)` stands here as a whole type, and not before `::`.
    pub(super) fn at_decltype(&self) -> bool {
        self.is_decltype(self.position) && self.skip_decltype_qualifier(self.position).is_none()
    }

    pub(super) fn is_decltype(&self, position: usize) -> bool {
        let token = self.token_at(position);
        (token.is_word(sym::DECLTYPE) || token.is_word(sym::GNU_DECLTYPE))
            && self.token_at(position + 1).kind == TokenKind::LeftParen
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
                // The name may be a member that is declared later, so what follows the `<` has to decide.
                let may_be_type = match is_name(first) {
                    true => self.meaning(first.symbol) != Meaning::Value,
                    false => first.kind == TokenKind::Identifier && first.symbol != sym::THIS,
                };
                let likely = may_be_type || self.names.names_template(name);
                likely
                    && self.skip_angles(position, LOOKAHEAD).is_some_and(|end| {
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
        } else if let Some(end) = self.skip_decltype_qualifier(position) {
            qualifier = Some(Meaning::Type(None));
            position = end;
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
                match self.skip_angles(position, usize::MAX) {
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

    /// As [`Self::name`], and also the innermost known scope among its qualifiers.
    pub(super) fn qualified_name(&mut self, is_type: bool) -> Parsed<(Name<'a>, Meaning, Option<ScopeId>)> {
        let mut qualifiers = SmallVec::<[Segment; 2]>::new();
        let mut owner = None;
        let mut qualifier = None;
        if self.at(TokenKind::ColonColon) {
            qualifiers.push(Segment { ident: self.no_ident(), arguments: None });
            qualifier = Some(Meaning::Namespace(FILE));
            self.advance();
        } else if self.is_decltype(self.position) {
            let ident = self.no_ident();
            let specifier = self.decltype_specifier()?;
            let ty = self.alloc(TypeName::new(specifier, &[]));
            qualifiers.push(Segment { ident, arguments: Some(self.alloc_slice(&[TemplateArgument::Type(ty)])) });
            qualifier = Some(Meaning::Type(None));
            self.expect(TokenKind::ColonColon)?;
        }
        loop {
            let forced = qualifier.is_some() && self.eat_word(sym::TEMPLATE);
            let ident = self.ident_or_operator()?;
            let meaning = self.meaning_in(qualifier, ident.symbol);
            // Where only a type can stand, a `<` is no comparison.
            let must_be_template = forced || (is_type && meaning == Meaning::Unknown);
            let has_arguments = self.at(TokenKind::Less)
                && (must_be_template || self.opens_arguments(ident.symbol, meaning, self.position));
            let last = Segment { ident, arguments: has_arguments.then(|| self.template_arguments()).transpose()? };
            if !self.eat(TokenKind::ColonColon) {
                return Ok((Name { qualifiers: self.alloc_slice(&qualifiers), last }, meaning, owner));
            }
            qualifiers.push(last);
            owner = meaning.scope().or(owner);
            qualifier = Some(meaning);
        }
    }

    /// An identifier, or an operator's name as one symbol such as `operator+`.
    pub(super) fn ident_or_operator(&mut self) -> Parsed<Ident> {
        if !self.token.is_word(sym::OPERATOR) {
            return self.ident();
        }
        self.require(Version::V2021, "operator overloading");
        let keyword = self.take_ident();
        let spelling = match self.token.kind {
            TokenKind::LeftParen if self.peek(1).kind == TokenKind::RightParen => "()",
            TokenKind::LeftBracket if self.peek(1).kind == TokenKind::RightBracket => "[]",
            TokenKind::Identifier if matches!(self.token.symbol, sym::NEW | sym::DELETE) => {
                return self.expected("an operator");
            }
            TokenKind::Identifier => return self.fail(keyword.span, "conversion operators cannot be declared in HLSL"),
            kind => match kind.punctuation() {
                Some(spelling) => spelling,
                None => return self.expected("an operator"),
            },
        };
        self.seek(self.position + if matches!(spelling, "()" | "[]") { 2 } else { 1 });
        Ok(Ident { symbol: self.interner.intern(&format!("operator{spelling}")), ..keyword })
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
        let argument = self.nested(|parser| match parser.at_type_name() || parser.at_function_type() {
            true => parser.any_type_name().map(|(ty, _)| TemplateArgument::Type(ty)),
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

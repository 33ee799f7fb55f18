//! Types as they are written: keywords, names, structs and enums.

use super::decl::Place;
use super::meaning::Meaning;
use super::{Parsed, Parser, is_name};
use crate::ast::{Base, BaseType, Dimensions, Enum, Ident, Name, Position, Record, RecordKind, Specifier, TypeName};
use crate::hir::Modifiers;
use crate::nesting::Part;
use crate::types::Orientation;
use crate::{Group, Symbol, TokenFlags, TokenKind, Version, sym};

fn keyword(word: Symbol) -> Option<Modifiers> {
    Some(match word {
        sym::CENTER => Modifiers::CENTER,
        sym::CENTROID => Modifiers::CENTROID,
        sym::COLUMN_MAJOR => Modifiers::COLUMN_MAJOR,
        sym::CONST => Modifiers::CONST,
        sym::EXPORT => Modifiers::EXPORT,
        sym::EXTERN => Modifiers::EXTERN,
        sym::GLOBALLYCOHERENT => Modifiers::GLOBALLYCOHERENT,
        sym::GROUPSHARED => Modifiers::GROUPSHARED,
        sym::IN => Modifiers::IN,
        sym::INDICES => Modifiers::INDICES,
        sym::INLINE => Modifiers::INLINE,
        sym::INOUT => Modifiers::IN.union(Modifiers::OUT),
        sym::LINE => Modifiers::LINE,
        sym::LINEADJ => Modifiers::LINEADJ,
        sym::LINEAR => Modifiers::LINEAR,
        sym::NOINTERPOLATION => Modifiers::NOINTERPOLATION,
        sym::NOPERSPECTIVE => Modifiers::NOPERSPECTIVE,
        sym::OUT => Modifiers::OUT,
        sym::PAYLOAD => Modifiers::PAYLOAD,
        sym::POINT => Modifiers::POINT,
        sym::PRECISE => Modifiers::PRECISE,
        sym::PRIMITIVES => Modifiers::PRIMITIVES,
        sym::REORDERCOHERENT => Modifiers::REORDERCOHERENT,
        sym::ROW_MAJOR => Modifiers::ROW_MAJOR,
        sym::SAMPLE => Modifiers::SAMPLE,
        sym::SHARED => Modifiers::SHARED,
        sym::SNORM => Modifiers::SNORM,
        sym::STATIC => Modifiers::STATIC,
        sym::TRIANGLE => Modifiers::TRIANGLE,
        sym::TRIANGLEADJ => Modifiers::TRIANGLEADJ,
        sym::TYPEDEF => Modifiers::TYPEDEF,
        sym::UNIFORM => Modifiers::UNIFORM,
        sym::UNORM => Modifiers::UNORM,
        sym::UNSIGNED => Modifiers::UNSIGNED,
        sym::VERTICES => Modifiers::VERTICES,

        _ => return None,
    })
}

impl<'a> Parser<'a, '_> {
    /// The keyword at the current token. Words such as `sample` are keywords only before more of the declaration.
    fn keyword(&mut self) -> Option<Modifiers> {
        if !self.at(TokenKind::Identifier) {
            return None;
        }
        let keyword = keyword(self.token.symbol)?;
        // Words such as `sample` and `payload` are not reserved. They are keywords only before another word.
        let is_plain_name =
            self.at_name() && (self.peek(1).kind != TokenKind::Identifier || self.meaning(self.token.symbol).is_type());
        (!is_plain_name).then_some(keyword)
    }

    /// Whether the current token is a keyword that can only begin a type.
    pub(super) fn at_type_keyword(&mut self) -> bool {
        use sym::{AUTO, CLASS, ENUM, INTERFACE, STRUCT, TYPENAME};
        self.at(TokenKind::Identifier)
            && (matches!(self.token.symbol, AUTO | CLASS | ENUM | INTERFACE | STRUCT | TYPENAME)
                || self.keyword().is_some()
                || self.at_decltype())
    }

    /// Whether a type starts here, and not a constructor call.
    pub(super) fn at_type_name(&mut self) -> bool {
        if self.token.is_word(sym::TYPENAME) {
            let end = self.scan_name(self.position + 1).map(|(_, end)| end);
            return end.is_none_or(|end| self.token_at(end).kind != TokenKind::LeftParen);
        }
        self.at_type_keyword()
            || self
                .scan_name(self.position)
                .is_some_and(|(meaning, end)| meaning.is_type() && self.token_at(end).kind != TokenKind::LeftParen)
    }

    pub(super) fn type_name(&mut self) -> Parsed<&'a TypeName<'a>> {
        let specifier = self.specifier()?;
        self.refuse_pointer()?;
        let dimensions = self.dimensions()?;
        Ok(self.alloc(TypeName::new(specifier, dimensions)))
    }

    /// As [`Self::type_name`], where the type of a function can stand too. Also gives what an alias of it means.
    pub(super) fn any_type_name(&mut self) -> Parsed<(&'a TypeName<'a>, Meaning)> {
        let (specifier, meaning) = self.specifier_with_meaning()?;
        self.refuse_pointer()?;
        let mark = self.names.enter_block(None);
        let parameters = self.at(TokenKind::LeftParen).then(|| self.bracketed(Self::parameters)).transpose();
        self.names.leave(mark);
        let ty = TypeName { specifier, parameters: parameters?, dimensions: self.dimensions()? };
        Ok((self.alloc(ty), meaning))
    }

    /// Tells the type `R(A)` from the value `R(a)`.
    pub(super) fn at_function_type(&mut self) -> bool {
        let start = self.position;
        let is_announced = self.token.is_word(sym::TYPENAME);
        let Some((meaning, end)) = self.scan_name(start + usize::from(is_announced)) else { return false };
        if !(is_announced || meaning.is_type()) || self.token_at(end).kind != TokenKind::LeftParen {
            return false;
        }
        self.seek(end);
        let has_parameters = self.at_parameters();
        self.seek(start);
        has_parameters
    }

    pub(super) fn refuse_pointer(&mut self) -> Parsed<()> {
        match self.token.kind {
            TokenKind::Star => self.fail(self.token.span, "HLSL has no pointers"),
            TokenKind::Amp | TokenKind::AmpAmp => self.fail(self.token.span, "HLSL has no references; use `inout`"),
            _ => Ok(()),
        }
    }

    pub(super) fn dimensions(&mut self) -> Parsed<Dimensions<'a>> {
        let mut dimensions = smallvec::SmallVec::<[_; 2]>::new();
        while self.at(TokenKind::LeftBracket) && self.peek(1).kind != TokenKind::LeftBracket {
            self.advance();
            let is_sized = !self.at(TokenKind::RightBracket);
            dimensions.push(is_sized.then(|| self.bracketed(Self::assignment)).transpose()?);
            self.expect(TokenKind::RightBracket)?;
        }
        Ok(self.alloc_slice(&dimensions))
    }

    pub(super) fn specifier(&mut self) -> Parsed<Specifier<'a>> {
        Ok(self.specifier_with_meaning()?.0)
    }

    /// A specifier, and what a typedef of it would mean.
    pub(super) fn specifier_with_meaning(&mut self) -> Parsed<(Specifier<'a>, Meaning)> {
        let mut keywords = Modifiers::empty();
        self.keywords(&mut keywords)?;
        let start = self.token;
        let packing = match start.flags {
            flags if flags.contains(TokenFlags::PACK_ROW_MAJOR) => Some(Orientation::RowMajor),
            flags if flags.contains(TokenFlags::PACK_COLUMN_MAJOR) => Some(Orientation::ColumnMajor),
            _ => None,
        };
        let (base, meaning) = if keywords.contains(Modifiers::UNSIGNED) && !self.at_known_type() {
            (BaseType::Named(Name::plain(Ident::implied(sym::INT, self.previous_span()))), Meaning::Unknown)
        } else {
            self.base_type()?
        };
        let span = match base {
            BaseType::Named(name) => name.span(),
            _ => start.span,
        };
        self.keywords(&mut keywords)?;
        Ok((Specifier { keywords, base, packing, span }, Meaning::Type(meaning.scope())))
    }

    fn at_known_type(&mut self) -> bool {
        self.scan_name(self.position).is_some_and(|(meaning, _)| meaning.is_type())
    }

    fn keywords(&mut self, keywords: &mut Modifiers) -> Parsed<()> {
        while let Some(keyword) = self.keyword() {
            let token = self.advance();
            if keywords.intersects(keyword) {
                let message = format!("`{}` repeats an earlier keyword", &self.interner[token.symbol]);
                match keyword {
                    _ if keyword.intersects(Modifiers::IN | Modifiers::OUT) => self.error(token.span, message),
                    Modifiers::CONST | Modifiers::STATIC | Modifiers::INLINE | Modifiers::EXTERN => {
                        self.warn(Group::DuplicateDeclSpecifier, token.span, message);
                    }
                    Modifiers::PRECISE | Modifiers::UNIFORM | Modifiers::GROUPSHARED | Modifiers::EXPORT => {}
                    _ => self.warn(Group::IgnoredAttributes, token.span, message),
                }
            }
            *keywords |= keyword;
            self.cxx_attributes()?;
        }
        Ok(())
    }

    /// `decltype(…)`
    pub(super) fn decltype_specifier(&mut self) -> Parsed<Specifier<'a>> {
        let span = self.token.span;
        self.seek(self.position + 2);
        let operand = self.bracketed(Self::expression)?;
        self.expect(TokenKind::RightParen)?;
        Ok(Specifier { keywords: Modifiers::empty(), base: BaseType::Decltype(operand), packing: None, span })
    }

    fn base_type(&mut self) -> Parsed<(BaseType<'a>, Meaning)> {
        if self.at_decltype() {
            return Ok((self.decltype_specifier()?.base, Meaning::Unknown));
        }
        match (self.token.kind, self.token.symbol) {
            (TokenKind::Identifier, sym::STRUCT) => self.record(RecordKind::Struct, false),
            (TokenKind::Identifier, sym::CLASS) => self.record(RecordKind::Class, false),
            (TokenKind::Identifier, sym::INTERFACE) => self.record(RecordKind::Interface, false),
            (TokenKind::Identifier, sym::ENUM) => self.enumeration(),
            (TokenKind::Identifier, sym::AUTO) => {
                self.advance();
                Ok((BaseType::Auto, Meaning::Unknown))
            }
            _ => {
                if self.token.is_word(sym::TYPENAME) {
                    self.require(Version::V2021, "`typename`");
                    self.advance();
                }
                if self.token.is_word(sym::OPERATOR) {
                    self.ident_or_operator()?;
                }
                if !self.at_name() && !self.at(TokenKind::ColonColon) {
                    return self.expected("a type");
                }
                let (name, meaning) = self.name(true)?;
                Ok((BaseType::Named(name), meaning))
            }
        }
    }

    /// The name after `struct` or `enum`, which may be absent.
    fn tag_name(&mut self) -> Parsed<(Name<'a>, Meaning)> {
        match self.at_name() || self.at(TokenKind::ColonColon) {
            true => self.name(false),
            false => Ok((Name::plain(self.no_ident()), Meaning::Unknown)),
        }
    }

    /// A struct, class or interface, from its keyword on.
    pub(super) fn record(&mut self, kind: RecordKind, is_template: bool) -> Parsed<(BaseType<'a>, Meaning)> {
        self.advance();
        let attributes = self.attributes()?;
        let (name, known) = self.tag_name()?;
        let has_bases = self.at(TokenKind::Colon) && !self.at_semantic_of_unnamed();
        let has_body = has_bases || self.at(TokenKind::LeftBrace);
        if !has_body && name.symbol() == sym::EMPTY {
            return self.expected("a name or `{`");
        }
        let mut record = Record { kind, attributes, name, bases: &[], members: None };
        if !has_body && known.is_type() && !self.at(TokenKind::Semicolon) {
            return Ok((BaseType::Record(self.alloc(record)), known));
        }
        let earlier = if name.as_plain().is_some() { self.names.declared_here(name.symbol()) } else { Some(known) };
        // A specialization's members join the template's, which is close enough to tell types from values.
        let scope = earlier.and_then(Meaning::scope).unwrap_or_else(|| self.names.new_record());
        let meaning = if is_template { Meaning::TypeTemplate(Some(scope)) } else { Meaning::Type(Some(scope)) };
        if name.as_plain().is_some() {
            self.names.declare(name.symbol(), meaning);
        }
        if has_body {
            let mark = self.names.enter(scope);
            let body = self.record_body(&mut record);
            self.names.leave(mark);
            body?;
        }
        Ok((BaseType::Record(self.alloc(record)), meaning))
    }

    /// Tells `struct S : SEMANTIC)` of an unnamed parameter from a list of bases.
    fn at_semantic_of_unnamed(&self) -> bool {
        self.peek(2).kind == TokenKind::RightParen
    }

    fn record_body(&mut self, record: &mut Record<'a>) -> Parsed<()> {
        let mut bases = Vec::new();
        let mut separator = TokenKind::Colon;
        while self.eat(separator) {
            if matches!(self.token.symbol, sym::PUBLIC | sym::PRIVATE | sym::PROTECTED | sym::VIRTUAL) {
                let message = self.expectation("a base type");
                let span = self.advance().span;
                self.error(span, message);
            }
            let start = self.position;
            let (base, meaning) = self.specifier_with_meaning()?;
            if let Some(scope) = meaning.scope() {
                let mut words = self.tokens[start..self.position].iter().filter(|&&token| is_name(token));
                let is_dependent = words.any(|word| self.names.is_template_parameter(word.symbol));
                self.names.inherit(Part { scope, is_dependent });
            }
            bases.push(Base { specifier: base, position: Position(start as u32) });
            separator = TokenKind::Comma;
        }
        record.bases = self.alloc_slice(&bases);
        record.members = Some(self.declarations(Place::Record)?);
        Ok(())
    }

    fn enumeration(&mut self) -> Parsed<(BaseType<'a>, Meaning)> {
        self.require(Version::V2017, "`enum`");
        self.advance();
        let is_scoped = self.eat_word(sym::CLASS) || self.eat_word(sym::STRUCT);
        let (name, mut meaning) = self.tag_name()?;
        // A number after the colon is the width of an unnamed bit-field.
        let has_type = self.at(TokenKind::Colon) && (is_name(self.peek(1)) || self.peek(1).is_word(sym::UNSIGNED));
        let underlying = has_type.then(|| self.advance()).map(|_| self.nested(Self::specifier)).transpose()?;
        let mut enumerators = None;
        if self.at(TokenKind::LeftBrace) || self.at(TokenKind::Semicolon) {
            meaning = Meaning::Type(None);
            self.names.declare(name.symbol(), meaning);
        }
        if self.eat(TokenKind::LeftBrace) {
            let mark = self.names.mark();
            let list = self.separated(TokenKind::RightBrace, |parser| {
                let name = parser.ident()?;
                let value = parser.eat(TokenKind::Equal).then(|| parser.bracketed(Self::conditional)).transpose()?;
                match is_scoped {
                    true => parser.names.show(name.symbol, Meaning::Value),
                    false => parser.names.declare(name.symbol, Meaning::Value),
                }
                Ok((name, value))
            });
            if is_scoped {
                self.names.leave(mark);
            }
            enumerators = Some(list?);
        }
        Ok((BaseType::Enum(self.alloc(Enum { name, is_scoped, underlying, enumerators })), meaning))
    }
}

//! Declarations, and those among them that begin with a keyword of their own.

use super::meaning::Meaning;
use super::{Extent, Parsed, Parser, is_name};
use crate::ast::{Attribute, Buffer, Decl, Position, Takes, Template, TemplateParameter};
use crate::{Group, TokenKind, Version, sym};

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Also a namespace or a `cbuffer`.
    File,
    Record,
    Block,
}

impl<'a> Parser<'a, '_> {
    /// The next declaration of a file, namespace, buffer or struct.
    pub(super) fn member(&mut self, place: Place) -> Decl<'a> {
        let Some(omitted) = self.omitted else { return self.declaration_or_recover(place) };
        let start = self.position as u32;
        if let Some((first, rest)) = omitted.split_first().filter(|(first, _)| first.start == start) {
            self.omitted = Some(rest);
            self.seek(first.end as usize);
            return Decl::Empty;
        }
        let earlier_diagnostics = self.diagnostics.len();
        let earlier_extents = self.extents.len();
        let declaration = self.declaration_or_recover(place);
        if !matches!(declaration, Decl::Namespace(..)) {
            let members = self.extents.split_off(earlier_extents);
            if self.diagnostics.len() == earlier_diagnostics {
                self.extents.push(Extent { declaration, tokens: start..self.position as u32, members });
            }
        }
        declaration
    }

    fn declaration_or_recover(&mut self, place: Place) -> Decl<'a> {
        let start = self.position;
        let mark = self.names.mark();
        self.operators = 0;
        self.attributes().and_then(|attributes| self.declaration(attributes, place, false)).unwrap_or_else(|_| {
            self.names.leave(mark);
            self.recover(start);
            Decl::Empty
        })
    }

    /// `{ declarations }`
    pub(super) fn declarations(&mut self, place: Place) -> Parsed<&'a [Decl<'a>]> {
        self.expect(TokenKind::LeftBrace)?;
        self.nested(|parser| {
            let mut declarations = Vec::new();
            while !matches!(parser.token.kind, TokenKind::RightBrace | TokenKind::End) {
                match parser.member(place) {
                    Decl::Group(group) => declarations.extend_from_slice(group),
                    declaration => declarations.push(declaration),
                }
            }
            parser.expect(TokenKind::RightBrace)?;
            Ok(parser.alloc_slice(&declarations))
        })
    }

    /// Whether the current token begins a declaration that has no type in front.
    pub(super) fn at_declaration_keyword(&self) -> bool {
        use sym::{C_STATIC_ASSERT, CBUFFER, NAMESPACE, STATIC_ASSERT, TBUFFER, TEMPLATE, USING};
        match self.token.symbol {
            _ if !self.at(TokenKind::Identifier) => false,
            CBUFFER | TBUFFER | NAMESPACE | TEMPLATE | USING | C_STATIC_ASSERT => true,
            // It is not reserved, so it can also name a variable.
            STATIC_ASSERT => self.peek(1).kind == TokenKind::LeftParen,
            _ => false,
        }
    }

    pub(super) fn declaration(
        &mut self,
        attributes: &'a [Attribute<'a>],
        place: Place,
        is_template: bool,
    ) -> Parsed<Decl<'a>> {
        // As in DXC, this word of the effects framework can begin any declaration outside a function or struct.
        while place == Place::File && self.eat_word(sym::SHARED) {}
        if self.eat(TokenKind::Semicolon) {
            return Ok(Decl::Empty);
        }
        if place == Place::File && self.at_technique() {
            return self.skip_technique().map(|()| Decl::Empty);
        }
        if !self.at_declaration_keyword() {
            return self.typed_declaration(attributes, place, is_template);
        }
        match self.token.symbol {
            sym::USING => self.using(is_template),
            sym::STATIC_ASSERT | sym::C_STATIC_ASSERT => self.static_assert(),
            sym::TEMPLATE if place != Place::Block => self.nested(|parser| parser.template(attributes, place)),
            sym::NAMESPACE if place == Place::File => self.namespace(),
            sym::CBUFFER | sym::TBUFFER if place == Place::File => self.buffer(),
            word => self.fail(self.token.span, format!("a `{}` cannot be declared here", &self.interner[word])),
        }
    }

    fn namespace(&mut self) -> Parsed<Decl<'a>> {
        self.advance();
        self.namespace_from_name()
    }

    fn namespace_from_name(&mut self) -> Parsed<Decl<'a>> {
        let name = if self.at(TokenKind::LeftBrace) { self.no_ident() } else { self.ident()? };
        let scope = match self.names.declared_here(name.symbol) {
            Some(Meaning::Namespace(scope)) => scope,
            _ => self.names.new_namespace(),
        };
        self.names.declare(name.symbol, Meaning::Namespace(scope));
        let mark = self.names.enter(scope);
        let members = match self.eat(TokenKind::ColonColon) {
            true => self.nested(Self::namespace_from_name).map(|inner| self.alloc_slice(&[inner])),
            false => self.declarations(Place::File),
        };
        self.names.leave(mark);
        if name.symbol == sym::EMPTY {
            self.names.nominate(scope);
        }
        Ok(Decl::Namespace(name, members?))
    }

    fn buffer(&mut self) -> Parsed<Decl<'a>> {
        let is_texture_buffer = self.advance().symbol == sym::TBUFFER;
        let name = self.ident()?;
        let annotations = self.annotations()?;
        self.skip_effect_annotation()?;
        let members = self.declarations(Place::File)?;
        Ok(Decl::Buffer(self.alloc(Buffer { name, is_texture_buffer, annotations, members })))
    }

    fn using(&mut self, is_template: bool) -> Parsed<Decl<'a>> {
        let span = self.advance().span;
        if self.options.version < Version::V2021 {
            self.warn(Group::Hlsl2021Extensions, span, "`using` is an HLSL 2021 feature");
        }
        let declaration = if self.eat_word(sym::NAMESPACE) {
            let (name, meaning) = self.name(false)?;
            if let Some(scope) = meaning.scope() {
                self.names.nominate(scope);
            }
            Decl::UsingNamespace(self.alloc(name))
        } else if matches!(self.peek(1).kind, TokenKind::Equal | TokenKind::LeftBracket) {
            let name = self.ident()?;
            self.cxx_attributes()?;
            self.expect(TokenKind::Equal)?;
            let (ty, meaning) = self.any_type_name()?;
            self.names.declare(name.symbol, if is_template { Meaning::TypeTemplate(meaning.scope()) } else { meaning });
            Decl::Alias(name, ty)
        } else {
            let is_type = self.eat_word(sym::TYPENAME);
            let (name, meaning) = self.name(false)?;
            self.names.declare(name.symbol(), if is_type { Meaning::Type(None) } else { meaning });
            Decl::Using(self.alloc(name))
        };
        self.expect(TokenKind::Semicolon)?;
        Ok(declaration)
    }

    fn static_assert(&mut self) -> Parsed<Decl<'a>> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        let condition = self.conditional()?;
        let message = self.eat(TokenKind::Comma).then(|| self.string()).transpose()?;
        self.expect(TokenKind::RightParen)?;
        self.expect(TokenKind::Semicolon)?;
        Ok(Decl::StaticAssert(condition, message))
    }

    fn template(&mut self, attributes: &'a [Attribute<'a>], place: Place) -> Parsed<Decl<'a>> {
        self.require(Version::V2021, "`template`");
        let span = self.advance().span;
        if !self.eat(TokenKind::Less) {
            let declaration = self.typed_declaration(attributes, place, true)?;
            return Ok(Decl::Instantiation(self.alloc(declaration)));
        }
        let mark = self.names.mark();
        let parameters = self.template_parameters()?;
        let attributes = [attributes, self.attributes()?].concat();
        let declaration = self.declaration(self.alloc_slice(&attributes), place, true)?;
        self.names.leave(mark);
        let end = Position(self.position as u32);
        Ok(Decl::Template(self.alloc(Template { parameters: self.alloc_slice(&parameters), declaration, span, end })))
    }

    /// What follows `template <`, with its `>`.
    fn template_parameters(&mut self) -> Parsed<Vec<TemplateParameter<'a>>> {
        let mut parameters = Vec::new();
        while !self.at(TokenKind::Greater) && (parameters.is_empty() || self.eat(TokenKind::Comma)) {
            parameters.push(self.template_parameter()?);
        }
        self.close_angle()?;
        Ok(parameters)
    }

    fn template_parameter(&mut self) -> Parsed<TemplateParameter<'a>> {
        let is_template = self.eat_word(sym::TEMPLATE);
        if is_template {
            self.expect(TokenKind::Less)?;
            let mark = self.names.mark();
            self.nested(Self::template_parameters)?;
            self.names.leave(mark);
        }
        let continues_type = matches!(self.peek(2).kind, TokenKind::ColonColon | TokenKind::Less);
        // `typename T::type N` declares a value.
        let starts_type_of_value = is_name(self.peek(1)) && continues_type;
        let has_keyword = self.token.is_word(sym::TYPENAME) || self.token.is_word(sym::CLASS);
        let is_type = has_keyword && !starts_type_of_value;
        let (takes, meaning) = match (is_template, is_type) {
            (true, true) => (Takes::Template, Meaning::TypeTemplate(None)),
            (true, false) => return self.expected("`class`"),
            (false, true) => (Takes::Type, Meaning::Type(None)),
            (false, false) => (Takes::Value(self.specifier()?), Meaning::Value),
        };
        if is_type {
            self.advance();
        }
        if self.at(TokenKind::Ellipsis) {
            return self.fail(self.token.span, "HLSL has no variadic templates");
        }
        let name = if self.at_name() { self.ident()? } else { self.no_ident() };
        let default = self.eat(TokenKind::Equal).then(|| self.template_argument()).transpose()?;
        self.names.show_template_parameter(name.symbol, meaning);
        Ok(TemplateParameter { name, takes, default })
    }
}

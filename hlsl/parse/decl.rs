//! Declarations.

use smallvec::SmallVec;

use super::names::Meaning;
use super::{Parsed, Parser, is_name};
use crate::ast::{
    Attribute, BaseType, Buffer, Decl, Declarator, ExprKind, Function, Name, Parameter, RecordKind, Specifier, Takes,
    Template, TemplateParameter, TypeName, Variables,
};
use crate::hir::Modifiers;
use crate::{TokenKind, Version, sym};

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Also a namespace or a `cbuffer`.
    File,
    Record,
    Block,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn declaration_or_recover(&mut self, place: Place) -> Decl<'a> {
        let (start, mark) = (self.position, self.names.mark());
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
                declarations.push(parser.declaration_or_recover(place));
            }
            parser.expect(TokenKind::RightBrace)?;
            Ok(parser.alloc_slice(&declarations))
        })
    }

    /// Whether the current token begins a declaration that has no type in front.
    pub(super) fn at_declaration_keyword(&self) -> bool {
        use sym::{C_STATIC_ASSERT, CBUFFER, NAMESPACE, STATIC_ASSERT, TBUFFER, TEMPLATE, USING};
        self.at(TokenKind::Identifier)
            && (matches!(self.token.symbol, CBUFFER | TBUFFER | NAMESPACE | TEMPLATE | USING | C_STATIC_ASSERT)
                || (self.token.symbol == STATIC_ASSERT && self.peek(1).kind == TokenKind::LeftParen))
    }

    pub(super) fn declaration(
        &mut self,
        attributes: &'a [Attribute<'a>],
        place: Place,
        is_template: bool,
    ) -> Parsed<Decl<'a>> {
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
            _ => self.names.new_scope(),
        };
        self.names.declare(name.symbol, Meaning::Namespace(scope));
        let mark = self.names.enter(Some(scope));
        let members = match self.eat(TokenKind::ColonColon) {
            true => self.nested(Self::namespace_from_name).map(|inner| self.alloc_slice(&[inner])),
            false => self.declarations(Place::File),
        };
        self.names.leave(mark);
        if name.symbol == sym::EMPTY {
            self.names.import(scope);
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
            self.warn("hlsl-2021-extensions", span, "`using` is an HLSL 2021 feature");
        }
        let declaration = if self.eat_word(sym::NAMESPACE) {
            let (name, meaning) = self.name(false)?;
            if let Some(scope) = meaning.scope() {
                self.names.import(scope);
            }
            Decl::UsingNamespace(self.alloc(name))
        } else if self.peek(1).kind == TokenKind::Equal {
            let name = self.ident()?;
            self.advance();
            let (specifier, meaning) = self.specifier_with_meaning()?;
            self.refuse_pointer()?;
            let dimensions = self.dimensions()?;
            self.names.declare(name.symbol, if is_template { Meaning::TypeTemplate(meaning.scope()) } else { meaning });
            Decl::Alias(name, self.alloc(TypeName { specifier, dimensions }))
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
        self.names.leave_template(mark, parameters.len());
        Ok(Decl::Template(self.alloc(Template { parameters: self.alloc_slice(&parameters), declaration, span })))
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
        let is_type = (self.token.is_word(sym::TYPENAME) || self.token.is_word(sym::CLASS))
            && !(is_name(self.peek(1)) && continues_type);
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
        self.names.show(name.symbol, meaning);
        Ok(TemplateParameter { name, takes, default })
    }

    /// Variables, typedefs, a function, or a struct or enum alone.
    fn typed_declaration(
        &mut self,
        attributes: &'a [Attribute<'a>],
        place: Place,
        is_template: bool,
    ) -> Parsed<Decl<'a>> {
        if place == Place::Record && matches!(self.token.symbol, sym::PUBLIC | sym::PRIVATE | sym::PROTECTED) {
            self.error(self.token.span, "HLSL has no access specifiers");
            self.advance();
            self.expect(TokenKind::Colon)?;
            return Ok(Decl::Empty);
        }
        let (specifier, type_meaning) = if is_template && self.at_record_template() {
            let token = self.token;
            let kind = if token.symbol == sym::CLASS { RecordKind::Class } else { RecordKind::Struct };
            let (base, meaning) = self.record(kind, true)?;
            (Specifier { keywords: Modifiers::empty(), base, packing: None, span: token.span }, meaning)
        } else {
            self.specifier_with_meaning()?
        };
        if place == Place::Record && self.at(TokenKind::LeftParen) {
            return self.fail(specifier.span, "structs cannot have constructors in HLSL");
        }
        let is_typedef = specifier.keywords.contains(Modifiers::TYPEDEF);
        let mut declarators = SmallVec::<[Declarator; 1]>::new();
        while !self.at_end_of_bare_type(&specifier) || !declarators.is_empty() {
            self.refuse_pointer()?;
            let is_padding = place == Place::Record && self.at(TokenKind::Colon);
            let (name, scopes) = match self.peek(1).kind {
                _ if is_padding => (Name::plain(self.no_ident()), SmallVec::new()),
                TokenKind::Less if !is_template && !self.at_qualifier() => {
                    (Name::plain(self.ident_or_operator()?), SmallVec::new())
                }
                _ => self.qualified_name(false).map(|(name, _, scopes)| (name, scopes))?,
            };
            let is_function = self.at(TokenKind::LeftParen) && declarators.is_empty() && !is_typedef;
            let overloads_template = self.names.declared_here(name.symbol()) == Some(Meaning::FunctionTemplate);
            if name.as_plain().is_some() {
                let meaning = match is_template || overloads_template {
                    _ if is_typedef => type_meaning,
                    true => Meaning::FunctionTemplate,
                    false => Meaning::Value,
                };
                self.names.declare(name.symbol(), meaning);
            }
            let mark = self.names.enter(None);
            scopes.into_iter().for_each(|scope| self.names.reveal(scope));
            if is_function {
                let function = self.function(attributes, specifier, name, place);
                self.names.leave(mark);
                return function;
            }
            let declarator = self.declarator(name, place);
            self.names.leave(mark);
            declarators.push(declarator?);
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::Semicolon)?;
        Ok(Decl::Variables(self.alloc(Variables { specifier, declarators: self.alloc_slice(&declarators) })))
    }

    fn at_qualifier(&mut self) -> bool {
        matches!(self.meaning(self.token.symbol), Meaning::TypeTemplate(Some(_)))
    }

    fn at_record_template(&self) -> bool {
        (self.token.is_word(sym::STRUCT) || self.token.is_word(sym::CLASS)) && !is_name(self.peek(2))
    }

    /// Whether the declaration has no declarator, or a struct's `;` was forgotten before the next declaration.
    fn at_end_of_bare_type(&mut self, specifier: &Specifier) -> bool {
        let defines = match specifier.base {
            BaseType::Record(record) => record.members.is_some(),
            BaseType::Enum(definition) => definition.enumerators.is_some(),
            _ => false,
        };
        self.at(TokenKind::Semicolon) || (defines && self.at_type_name() && self.peek(1).kind == TokenKind::Identifier)
    }

    /// What follows the name of a variable.
    pub(super) fn declarator(&mut self, name: Name<'a>, place: Place) -> Parsed<Declarator<'a>> {
        self.cxx_attributes()?;
        let dimensions = self.dimensions()?;
        self.cxx_attributes()?;
        let has_width = place == Place::Record && self.at_bit_width();
        let bit_width = has_width.then(|| self.advance()).map(|_| self.conditional()).transpose()?;
        let annotations = self.annotations()?;
        let mut init = None;
        if place != Place::Record {
            self.skip_effect_annotation()?;
        }
        if self.at(TokenKind::LeftBrace) && place != Place::Record {
            self.skip_effect("this state block", TokenKind::LeftBrace, TokenKind::RightBrace)?;
        } else if self.eat(TokenKind::Equal) {
            if self.eat_word(sym::SAMPLER_STATE) {
                self.skip_effect("`sampler_state`", TokenKind::LeftBrace, TokenKind::RightBrace)?;
            } else {
                let start = self.position;
                init = Some(self.initializer().unwrap_or_else(|_| {
                    self.skip_initializer(start);
                    self.node(ExprKind::Error, name.span())
                }));
            }
        }
        Ok(Declarator { name, dimensions, annotations, bit_width, init })
    }

    /// Moves to the `;` after a bad initializer, so that the variable is still declared.
    fn skip_initializer(&mut self, start: usize) {
        let rest = self.tokens[start.max(self.position)..].iter().position(|token| token.kind == TokenKind::Semicolon);
        match rest {
            Some(distance) => self.seek(self.position + distance),
            None => self.abandon(),
        }
    }

    /// Tells `: 3` from `: SEMANTIC`.
    fn at_bit_width(&mut self) -> bool {
        let (first, second) = (self.peek(1), self.peek(2).kind);
        self.at(TokenKind::Colon)
            && (first.kind != TokenKind::Identifier
                || first.symbol == sym::SIZEOF
                || !matches!(
                    second,
                    TokenKind::Semicolon
                        | TokenKind::Comma
                        | TokenKind::Colon
                        | TokenKind::LeftParen
                        | TokenKind::Equal
                ))
    }

    /// A function from its `(` on.
    fn function(
        &mut self,
        attributes: &'a [Attribute<'a>],
        specifier: Specifier<'a>,
        name: Name<'a>,
        place: Place,
    ) -> Parsed<Decl<'a>> {
        self.advance();
        if self.token.is_word(sym::VOID) && self.peek(1).kind == TokenKind::RightParen {
            self.advance();
        }
        if place == Place::Block && !self.at(TokenKind::RightParen) && !self.at_type_name() {
            return self.fail(self.token.span, "a variable cannot be initialized with parentheses; use `=`");
        }
        let parameters = self.separated(TokenKind::RightParen, Self::parameter)?;
        let is_const = self.eat_word(sym::CONST);
        let result = TypeName { specifier, dimensions: self.dimensions()? };
        let annotations = self.annotations()?;
        let has_body = self.at(TokenKind::LeftBrace) && place != Place::Block;
        let body = has_body.then(|| self.block()).transpose()?;
        if !has_body {
            self.expect(TokenKind::Semicolon)?;
        }
        Ok(Decl::Function(self.alloc(Function { attributes, result, name, parameters, is_const, annotations, body })))
    }

    fn parameter(&mut self) -> Parsed<Parameter<'a>> {
        let attributes = self.attributes()?;
        let specifier = self.specifier()?;
        self.refuse_pointer()?;
        let name = if self.at(TokenKind::Identifier) { self.ident()? } else { self.no_ident() };
        self.names.declare(name.symbol, Meaning::Value);
        Ok(Parameter { attributes, specifier, declarator: self.declarator(Name::plain(name), Place::Block)? })
    }
}

//! Declarations that begin with a type: variables, typedefs and functions.

use smallvec::SmallVec;

use super::decl::Place;
use super::meaning::Meaning;
use super::{Parsed, Parser, is_name};
use crate::ast::{
    Attribute, BaseType, Decl, Declarator, ExprKind, Function, Ident, Name, Parameter, RecordKind, Specifier, TypeName,
    Variables,
};
use crate::hir::Modifiers;
use crate::nesting::ScopeId;
use crate::{TokenKind, sym};

impl<'a> Parser<'a, '_> {
    /// Variables, typedefs, a function, or a struct or enum alone.
    pub(super) fn typed_declaration(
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
        if place == Place::Record && self.at(TokenKind::LeftParen) && !self.at_name_in_parentheses() {
            return self.fail(specifier.span, "structs cannot have constructors in HLSL");
        }
        let meaning = match is_template {
            _ if specifier.keywords.contains(Modifiers::TYPEDEF) => type_meaning,
            true => Meaning::FunctionTemplate,
            false => Meaning::Value,
        };
        self.declarators(attributes, specifier, meaning, place)
    }

    /// What follows the specifier of a declaration, whose names get this meaning.
    fn declarators(
        &mut self,
        attributes: &'a [Attribute<'a>],
        specifier: Specifier<'a>,
        meaning: Meaning,
        place: Place,
    ) -> Parsed<Decl<'a>> {
        let mut variables = SmallVec::<[Declarator; 1]>::new();
        let mut functions = SmallVec::<[Decl; 1]>::new();
        let mut has_more = !self.at_end_of_bare_type(&specifier);
        while has_more {
            let (name, owner) = self.declared_name(meaning, place)?;
            let mark = self.names.enter_block(owner);
            let parsed = match self.at(TokenKind::LeftParen) {
                true => self.function(attributes, specifier, name, place).map(|function| functions.push(function)),
                false => self.declarator(name, place).map(|declarator| variables.push(declarator)),
            };
            self.names.leave(mark);
            parsed?;
            if let ([definition @ Decl::Function(Function { body: Some(_), .. })], []) = (&*functions, &*variables) {
                return Ok(*definition);
            }
            has_more = self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::Semicolon)?;
        let mut group = functions;
        if !variables.is_empty() || group.is_empty() {
            group.push(Decl::Variables(self.alloc(Variables { specifier, declarators: self.alloc_slice(&variables) })));
        }
        Ok(if let [only] = group[..] { only } else { Decl::Group(self.alloc_slice(&group)) })
    }

    /// Declares the name of a declarator. If it is qualified, also gives the scope that it belongs to.
    fn declared_name(&mut self, meaning: Meaning, place: Place) -> Parsed<(Name<'a>, Option<ScopeId>)> {
        self.refuse_pointer()?;
        let is_template = meaning == Meaning::FunctionTemplate;
        let (name, owner) = match self.peek(1).kind {
            _ if place == Place::Record && self.at(TokenKind::Colon) => (Name::plain(self.no_ident()), None),
            _ if self.at_name_in_parentheses() => (Name::plain(self.name_in_parentheses()), None),
            TokenKind::Less if !is_template && !self.at_qualifier() => (Name::plain(self.ident_or_operator()?), None),
            _ => self.qualified_name(false).map(|(name, _, owner)| (name, owner))?,
        };
        let overloads_template = self.names.declared_here(name.symbol()) == Some(Meaning::FunctionTemplate);
        if name.as_plain().is_some() && !overloads_template {
            self.names.declare(name.symbol(), meaning);
        }
        Ok((name, owner))
    }

    /// Whether `(name)` follows, as a declaration has it to keep a function-like macro from expanding.
    fn at_name_in_parentheses(&mut self) -> bool {
        let name = self.peek(1);
        self.at(TokenKind::LeftParen)
            && is_name(name)
            && self.peek(2).kind == TokenKind::RightParen
            && !self.meaning(name.symbol).is_type()
    }

    fn name_in_parentheses(&mut self) -> Ident {
        self.advance();
        let name = self.take_ident();
        self.advance();
        name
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
        let first = self.peek(1);
        let second = self.peek(2).kind;
        let is_word = first.kind == TokenKind::Identifier && first.symbol != sym::SIZEOF;
        // A lone name is a semantic even if a constant has that name, and `name(` is an annotation such as `register`.
        let is_annotation = is_word
            && matches!(
                second,
                TokenKind::Semicolon | TokenKind::Comma | TokenKind::Colon | TokenKind::LeftParen | TokenKind::Equal
            );
        self.at(TokenKind::Colon) && !is_annotation
    }

    /// A function, or a typedef of its type, from its `(` on.
    fn function(
        &mut self,
        attributes: &'a [Attribute<'a>],
        specifier: Specifier<'a>,
        name: Name<'a>,
        place: Place,
    ) -> Parsed<Decl<'a>> {
        if place == Place::Block && !self.at_parameters() {
            return self.fail(self.peek(1).span, "a variable cannot be initialized with parentheses; use `=`");
        }
        let parameters = self.parameters()?;
        let is_const = self.eat_word(sym::CONST);
        let result = TypeName::new(specifier, self.dimensions()?);
        if specifier.keywords.contains(Modifiers::TYPEDEF) {
            return Ok(Decl::Alias(name.last.ident, self.alloc(TypeName { parameters: Some(parameters), ..result })));
        }
        let annotations = self.annotations()?;
        let has_body = self.at(TokenKind::LeftBrace) && place != Place::Block;
        let body = has_body.then(|| self.block()).transpose()?;
        Ok(Decl::Function(self.alloc(Function { attributes, result, name, parameters, is_const, annotations, body })))
    }

    /// Whether the `(` here opens parameters, and not arguments.
    pub(super) fn at_parameters(&mut self) -> bool {
        let start = self.position;
        self.advance();
        let has_parameters = self.at(TokenKind::RightParen) || self.at_type_name();
        self.seek(start);
        has_parameters
    }

    /// `(…)`
    pub(super) fn parameters(&mut self) -> Parsed<&'a [Parameter<'a>]> {
        self.advance();
        if self.token.is_word(sym::VOID) && self.peek(1).kind == TokenKind::RightParen {
            self.advance();
        }
        self.separated(TokenKind::RightParen, Self::parameter)
    }

    fn parameter(&mut self) -> Parsed<Parameter<'a>> {
        let attributes = self.attributes()?;
        let specifier = self.specifier()?;
        self.refuse_pointer()?;
        let name = match self.at_name_in_parentheses() {
            true => self.name_in_parentheses(),
            false if self.at(TokenKind::Identifier) => self.ident()?,
            false => self.no_ident(),
        };
        self.names.declare(name.symbol, Meaning::Value);
        Ok(Parameter { attributes, specifier, declarator: self.declarator(Name::plain(name), Place::Block)? })
    }
}

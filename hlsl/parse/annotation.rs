//! Attributes before a declaration, and semantics, registers and effect syntax after it.

use smallvec::SmallVec;

use super::{Parsed, Parser};
use crate::ast::{Annotation, Attribute, Ident, Register};
use crate::{Group, Span, TokenKind, sym};

/// Splits `t12` into `t` and 12.
fn numbered(text: &str) -> (&str, Option<u32>) {
    let (prefix, digits) = text.split_at(text.find(|digit: char| digit.is_ascii_digit()).unwrap_or(text.len()));
    (prefix, digits.parse().ok())
}

impl<'a> Parser<'a, '_> {
    /// Any word, since attributes and semantics may be spelled like keywords.
    fn word(&mut self, wanted: &str) -> Parsed<Ident> {
        if !self.at(TokenKind::Identifier) {
            return self.expected(wanted);
        }
        Ok(self.take_ident())
    }

    /// The attributes in `[[…]]`, without those of C++ and of other targets.
    pub(super) fn cxx_attributes(&mut self) -> Parsed<SmallVec<[Attribute<'a>; 2]>> {
        let mut attributes = SmallVec::new();
        while self.at(TokenKind::LeftBracket) && self.peek(1).kind == TokenKind::LeftBracket {
            let first = self.peek(2);
            match &self.interner[first.symbol] {
                "maybe_unused" => {
                    attributes.push(Attribute { name: Ident::implied(first.symbol, first.span), arguments: &[] })
                }
                "" | "deprecated" | "noreturn" | "clang" => {}
                "vk" => self.warn(Group::IgnoredAttributes, first.span, "Vulkan attributes have no effect on DXIL"),
                other if self.peek(3).kind == TokenKind::ColonColon => {
                    self.warn(Group::UnknownAttributes, first.span, format!("the attributes of `{other}` are ignored"));
                }
                _ => {
                    self.seek(self.position + 2);
                    attributes.extend_from_slice(self.separated(TokenKind::RightBracket, Self::attribute)?);
                    self.expect(TokenKind::RightBracket)?;
                    continue;
                }
            }
            self.skip_balanced(TokenKind::LeftBracket, TokenKind::RightBracket)?;
        }
        Ok(attributes)
    }

    pub(super) fn attributes(&mut self) -> Parsed<&'a [Attribute<'a>]> {
        let mut attributes = SmallVec::<[Attribute; 2]>::new();
        loop {
            attributes.extend(self.cxx_attributes()?);
            if !self.eat(TokenKind::LeftBracket) {
                return Ok(self.alloc_slice(&attributes));
            }
            attributes.extend_from_slice(self.separated(TokenKind::RightBracket, Self::attribute)?);
        }
    }

    fn attribute(&mut self) -> Parsed<Attribute<'a>> {
        let mut name = self.word("an attribute")?;
        name.symbol = self.interner.intern(&self.interner[name.symbol].to_ascii_lowercase());
        let arguments = if self.eat(TokenKind::LeftParen) { self.arguments()? } else { &[] };
        Ok(Attribute { name, arguments })
    }

    pub(super) fn annotations(&mut self) -> Parsed<&'a [Annotation<'a>]> {
        let mut annotations = SmallVec::<[Annotation; 2]>::new();
        while self.eat(TokenKind::Colon) {
            let name = self.word("a semantic")?;
            if !self.eat(TokenKind::LeftParen) {
                annotations.push(Annotation::Semantic(name));
                continue;
            }
            annotations.push(match name.symbol {
                sym::REGISTER => Annotation::Register(self.register(name.span)?),
                sym::PACKOFFSET => self.pack_offset(name.span)?,
                sym::READ | sym::WRITE => {
                    let stages = self.separated(TokenKind::RightParen, |parser| parser.word("a shader stage"))?;
                    Annotation::PayloadAccess { is_write: name.symbol == sym::WRITE, stages, span: name.span }
                }
                other => {
                    let other = &self.interner[other];
                    let message = format!("`{other}` takes no arguments; did you mean `register` or `packoffset`?");
                    return self.fail(name.span, message);
                }
            });
        }
        Ok(self.alloc_slice(&annotations))
    }

    fn register(&mut self, span: Span) -> Parsed<Register> {
        let mut register = Register { profile: None, slot: None, space: None, span };
        loop {
            let word = self.word("a register")?;
            let text = &self.interner[word.symbol];
            let is_first = register.profile.is_none() && register.slot.is_none();
            match numbered(text) {
                ("space", Some(space)) => register.space = Some(space),
                (_, _) if is_first && matches!(text.as_bytes(), [_, b's'] | [_, b's', b'_', ..]) => {
                    register.profile = Some(word.symbol);
                }
                // One letter, with a number or with nothing after it.
                (class, number)
                    if class.len() == 1 && register.slot.is_none() && (number.is_some() || class == text) =>
                {
                    let class = class.as_bytes()[0].to_ascii_lowercase();
                    if !b"bcistu".contains(&class) {
                        return self
                            .fail(word.span, format!("`{text}` is not a `b`, `c`, `i`, `s`, `t` or `u` register"));
                    }
                    register.slot = Some((class, number.unwrap_or(0)));
                }
                _ => {
                    let message =
                        format!("expected a register such as `t0` or a space such as `space1`, found `{text}`");
                    return self.fail(word.span, message);
                }
            }
            if self.eat(TokenKind::LeftBracket) {
                self.bracketed(Self::conditional)?;
                self.expect(TokenKind::RightBracket)?;
            }
            if register.space.is_some() || !self.eat(TokenKind::Comma) {
                self.expect(TokenKind::RightParen)?;
                return Ok(register);
            }
        }
    }

    fn pack_offset(&mut self, span: Span) -> Parsed<Annotation<'a>> {
        let word = self.word("a register such as `c0`")?;
        let register = match numbered(&self.interner[word.symbol]) {
            ("c" | "C", Some(number)) => number,
            ("c" | "C", None) if self.interner[word.symbol].len() == 1 => 0,
            _ => return self.fail(word.span, "`packoffset` needs a register such as `c0`"),
        };
        let mut component = 0;
        if self.eat(TokenKind::Dot) {
            let word = self.word("a component")?;
            component = match &self.interner[word.symbol] {
                "x" | "r" => 0,
                "y" | "g" => 1,
                "z" | "b" => 2,
                "w" | "a" => 3,
                _ => return self.fail(word.span, "`packoffset` needs one component: `x`, `y`, `z` or `w`"),
            };
        }
        self.expect(TokenKind::RightParen)?;
        Ok(Annotation::PackOffset(register, component, span))
    }

    /// Skips a piece of the effects framework's syntax, which DXC tolerates and ignores.
    pub(super) fn skip_effect(&mut self, what: &str, open: TokenKind, close: TokenKind) -> Parsed<()> {
        self.warn(Group::EffectsSyntax, self.token.span, format!("{what} is ignored; effect syntax is deprecated"));
        self.skip_balanced(open, close)
    }

    pub(super) fn skip_effect_annotation(&mut self) -> Parsed<()> {
        match self.at(TokenKind::Less) {
            true => self.skip_effect("this annotation", TokenKind::Less, TokenKind::Greater),
            false => Ok(()),
        }
    }

    pub(super) fn at_technique(&mut self) -> bool {
        self.at(TokenKind::Identifier)
            && matches!(&self.interner[self.token.symbol], "technique" | "Technique" | "technique10" | "technique11")
            && !self.meaning(self.token.symbol).is_type()
    }

    pub(super) fn skip_technique(&mut self) -> Parsed<()> {
        while !matches!(self.token.kind, TokenKind::LeftBrace | TokenKind::End) {
            self.advance();
        }
        self.skip_effect("this technique", TokenKind::LeftBrace, TokenKind::RightBrace)
    }
}

//! The parser of the root signature language. Keywords ignore case; register letters do not.

use super::check::Item;
use super::keywords::{self, Keywords};
use super::{Error, Parameter, ParameterKind, Range, RootSignature, Scope, StaticSampler, Version, single};
use crate::program::{Binding, ResourceClass};

type Result<T> = std::result::Result<T, Error>;

pub(super) fn parse(text: &str, version: Version, scope: Scope) -> Result<RootSignature> {
    let mut parser = Parser { text, position: 0, version };
    let mut signature = RootSignature { version, ..RootSignature::default() };
    let mut parameter_offsets = Vec::new();
    let mut sampler_offsets = Vec::new();
    let mut has_flags = false;
    while !parser.peek().text.is_empty() {
        let name = parser.next();
        if name.is("RootFlags") {
            if std::mem::replace(&mut has_flags, true) {
                return Err(name.repeated());
            }
            parser.expect("(")?;
            signature.flags = parser.flags(keywords::ROOT_FLAGS, "a root signature flag")?;
            parser.expect(")")?;
            if scope == Scope::Global && signature.flags & keywords::LOCAL != 0 {
                return Err(name.error("LOCAL_ROOT_SIGNATURE cannot be set in a global root signature".into()));
            }
        } else if name.is("StaticSampler") {
            signature.samplers.push(parser.static_sampler(name)?);
            sampler_offsets.push(name.offset);
        } else {
            signature.parameters.push(parser.parameter(name)?);
            parameter_offsets.push(name.offset);
        }
        if !parser.peek().text.is_empty() {
            parser.expect(",")?;
        }
    }
    if scope == Scope::Local {
        signature.flags |= keywords::LOCAL;
    }
    signature.check_items().map_err(|(item, problem)| {
        let offset = match item {
            Item::Parameter(index) => parameter_offsets[index],
            Item::Sampler(index) => sampler_offsets[index],
        };
        Error { offset, message: format!("{item} {problem}") }
    })?;
    Ok(signature)
}

/// A word, number or punctuation mark; empty at the end of the text.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    offset: usize,
}

impl Token<'_> {
    fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    fn error(self, message: String) -> Error {
        Error { offset: self.offset, message }
    }

    fn repeated(self) -> Error {
        self.error(format!("`{}` is given twice", self.text))
    }

    fn expected(self, what: &str) -> Error {
        match self.text {
            "" => self.error(format!("expected {what} before the end of the root signature")),
            text => self.error(format!("expected {what}, not `{text}`")),
        }
    }

    /// The class that a clause such as `SRV` binds.
    fn class(self) -> Option<ResourceClass> {
        ResourceClass::of_clause(self.text)
    }

    fn register(self) -> Option<(ResourceClass, u32)> {
        ResourceClass::ALL.iter().find_map(|&class| {
            let digits = self.text.strip_prefix(class.register_letter()).filter(|digits| !digits.starts_with('+'))?;
            Some((class, digits.parse().ok()?))
        })
    }
}

struct Parser<'a> {
    text: &'a str,
    position: usize,
    version: Version,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        let rest = self.text[self.position..].trim_start();
        let length = match rest.find(|c: char| matches!(c, ',' | '(' | ')' | '=' | '|') || c.is_whitespace()) {
            Some(0) => 1,
            end => end.unwrap_or(rest.len()),
        };
        Token { text: &rest[..length], offset: self.text.len() - rest.len() }
    }

    fn next(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position = token.offset + token.text.len();
        token
    }

    fn accept(&mut self, text: &str) -> bool {
        let is_there = self.peek().is(text);
        if is_there {
            self.next();
        }
        is_there
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { Err(self.peek().expected(&format!("`{text}`"))) }
    }

    fn value<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let token = self.next();
        read(token.text).ok_or_else(|| token.expected(what))
    }

    fn number(&mut self) -> Result<u32> {
        self.value("a whole number below 2^32", |text| text.parse().ok())
    }

    /// A number, or the keyword that stands for the largest.
    fn number_or(&mut self, keyword: &str) -> Result<u32> {
        if self.accept(keyword) { Ok(u32::MAX) } else { self.number() }
    }

    fn float(&mut self) -> Result<f32> {
        self.value("a number in the range of float", |text| {
            let value: f64 = text.strip_suffix(['f', 'F']).unwrap_or(text).parse().ok()?;
            (value.abs() <= f32::MAX.into()).then_some(value as f32)
        })
    }

    fn keyword(&mut self, keywords: Keywords) -> Result<u32> {
        let token = self.next();
        let example = || format!("a value like {}{}", keywords.prefix, keywords.values[0].0);
        keywords.find(token.text).ok_or_else(|| token.expected(&example()))
    }

    fn flags(&mut self, keywords: Keywords, what: &str) -> Result<u32> {
        if self.peek().text.parse() == Ok(0u32) {
            return self.number();
        }
        let mut flags = self.value(what, |text| keywords.find(text))?;
        while self.accept("|") {
            flags |= self.value(what, |text| keywords.find(text))?;
        }
        Ok(flags)
    }

    fn versioned_flags(&mut self, keywords: Keywords, what: &str) -> Result<u32> {
        if self.version == Version::V1_0 {
            return Err(self.peek().error("descriptor flags need root signature version 1.1".into()));
        }
        self.flags(keywords, what)
    }

    /// Reads the arguments of a clause: a register of `class`, `space`, and whatever `named` accepts. That is
    /// given each name in lower case, and returns whether it read a value for it.
    fn arguments(
        &mut self,
        clause: Token,
        class: ResourceClass,
        mut named: impl FnMut(&mut Self, &str) -> Result<bool>,
    ) -> Result<Binding> {
        let like = || format!("a register like {}0", class.register_letter());
        let mut register = None;
        let mut space = 0;
        let mut seen = Vec::new();
        self.list(|parser| {
            let token = parser.next();
            if let Some((actual, number)) = token.register() {
                return match register.replace(number) {
                    _ if actual != class => {
                        Err(token.error(format!("{} takes {}, not `{}`", clause.text, like(), token.text)))
                    }
                    Some(_) => Err(token.error(format!("{} takes only one register", clause.text))),
                    None => Ok(()),
                };
            }
            let name = token.text.to_ascii_lowercase();
            if seen.contains(&name) {
                return Err(token.repeated());
            }
            let has_value = parser.accept("=");
            if has_value && name == "space" {
                space = parser.number()?;
            } else if !(has_value && named(parser, &name)?) {
                return Err(token.expected(&format!("an argument of {}", clause.text)));
            }
            seen.push(name);
            Ok(())
        })?;
        Ok(single(register.ok_or_else(|| clause.error(format!("{} needs {}", clause.text, like())))?, space))
    }

    /// One or more items in parentheses.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect("(")?;
        item(self)?;
        while self.accept(",") {
            item(self)?;
        }
        self.expect(")")
    }

    fn parameter(&mut self, clause: Token) -> Result<Parameter> {
        if clause.is("DescriptorTable") {
            return self.table();
        }
        let is_constants = clause.is("RootConstants");
        let class = if is_constants { Some(ResourceClass::ConstantBuffer) } else { clause.class() };
        let class = class.filter(|&class| class != ResourceClass::Sampler).ok_or_else(|| {
            clause.expected("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler")
        })?;
        let mut visibility = keywords::VISIBLE_TO_ALL;
        let mut flags = 0;
        let mut count = None;
        let binding = self.arguments(clause, class, |parser, name| {
            match name {
                "visibility" => visibility = parser.keyword(keywords::VISIBILITIES)?,
                "num32bitconstants" if is_constants => count = Some(parser.number()?),
                "flags" if !is_constants => flags = parser.versioned_flags(keywords::DATA_FLAGS, "a DATA_ flag")?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let kind = match count {
            Some(count) => ParameterKind::Constants { binding, count },
            None if is_constants => return Err(clause.error("RootConstants needs num32BitConstants".into())),
            None => ParameterKind::Descriptor { class, binding, flags },
        };
        Ok(Parameter { visibility, kind })
    }

    fn table(&mut self) -> Result<Parameter> {
        let mut ranges = Vec::new();
        let mut visibility = None;
        self.list(|parser| {
            let token = parser.next();
            if !token.is("visibility") {
                let class = token.class().ok_or_else(|| token.expected("CBV, SRV, UAV, Sampler or visibility"))?;
                ranges.push(parser.range(token, class)?);
                return Ok(());
            }
            parser.expect("=")?;
            visibility.replace(parser.keyword(keywords::VISIBILITIES)?).map_or(Ok(()), |_| Err(token.repeated()))
        })?;
        Ok(Parameter { visibility: visibility.unwrap_or(keywords::VISIBLE_TO_ALL), kind: ParameterKind::Table(ranges) })
    }

    fn range(&mut self, clause: Token, class: ResourceClass) -> Result<Range> {
        let mut count = 1;
        let mut flags = 0;
        let mut offset = keywords::APPEND;
        let binding = self.arguments(clause, class, |parser, name| {
            match name {
                "numdescriptors" => count = parser.number_or("unbounded")?,
                "offset" => offset = parser.number_or("DESCRIPTOR_RANGE_OFFSET_APPEND")?,
                "flags" => flags = parser.versioned_flags(keywords::RANGE_FLAGS, "a DATA_ or DESCRIPTORS_ flag")?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(Range { class, binding: Binding { count, ..binding }, flags, offset })
    }

    fn static_sampler(&mut self, clause: Token) -> Result<StaticSampler> {
        // Anisotropic, wrapping, comparing with "less or equal", and with a white border.
        let mut sampler = StaticSampler {
            filter: 0x55,
            address: [1; 3],
            mip_lod_bias: 0.0,
            max_anisotropy: 16,
            comparison: 4,
            border_color: 2,
            min_lod: 0.0,
            max_lod: f32::MAX,
            binding: single(0, 0),
            visibility: keywords::VISIBLE_TO_ALL,
        };
        sampler.binding = self.arguments(clause, ResourceClass::Sampler, |parser, name| {
            match name {
                "filter" => sampler.filter = parser.value("a value like FILTER_ANISOTROPIC", keywords::filter)?,
                "addressu" => sampler.address[0] = parser.keyword(keywords::ADDRESS_MODES)?,
                "addressv" => sampler.address[1] = parser.keyword(keywords::ADDRESS_MODES)?,
                "addressw" => sampler.address[2] = parser.keyword(keywords::ADDRESS_MODES)?,
                "miplodbias" => sampler.mip_lod_bias = parser.float()?,
                "maxanisotropy" => sampler.max_anisotropy = parser.number()?,
                "comparisonfunc" => sampler.comparison = parser.keyword(keywords::COMPARISONS)?,
                "bordercolor" => sampler.border_color = parser.keyword(keywords::BORDER_COLORS)?,
                "minlod" => sampler.min_lod = parser.float()?,
                "maxlod" => sampler.max_lod = parser.float()?,
                "visibility" => sampler.visibility = parser.keyword(keywords::VISIBILITIES)?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(sampler)
    }
}

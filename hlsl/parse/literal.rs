//! The values of number, character and string literals.

use super::{Parsed, Parser};
use crate::ast::{ExprKind, FloatSuffix, IntLiteral};
use crate::{Group, TokenKind, Version};

impl<'a> Parser<'a, '_> {
    pub(super) fn number(&mut self) -> ExprKind<'a> {
        let token = self.advance();
        let text = &self.interner[token.symbol];
        let literal = match number(text) {
            Ok(literal) => literal,
            Err(problem) => {
                self.error(token.span, format!("`{text}` {problem}"));
                return ExprKind::Error;
            }
        };
        if let ExprKind::Float(_, suffix) = literal
            && suffix != FloatSuffix::None
            && text.ends_with(|last: char| last.is_ascii_digit())
        {
            if suffix == FloatSuffix::Half && !self.options.native_16_bit_types {
                self.error(token.span, "the suffix `f16` needs `-enable-16bit-types`");
            } else if self.options.version < Version::V202x {
                self.warn(Group::Hlsl202xExtensions, token.span, "a suffix with a size is an HLSL 202x extension");
            }
        }
        literal
    }

    pub(super) fn character(&mut self) -> ExprKind<'a> {
        let token = self.advance();
        let text = unescape(&self.interner[token.symbol]);
        if text.chars().count() != 1 {
            self.error(token.span, "a character literal holds exactly one character");
        }
        let value = text.chars().next().map_or(0, u64::from);
        ExprKind::Int(IntLiteral { value, is_decimal: true, is_unsigned: false, longs: 0 })
    }

    /// Adjacent string literals, joined.
    pub(super) fn string(&mut self) -> Parsed<&'a str> {
        if !self.at(TokenKind::String) {
            return self.expected("a string");
        }
        let mut text = String::new();
        while self.at(TokenKind::String) {
            let token = self.advance();
            text += &unescape(&self.interner[token.symbol]);
        }
        Ok(self.arena.alloc_str(&text))
    }
}

fn number(text: &str) -> Result<ExprKind<'static>, &'static str> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let length = digits.bytes().take_while(|&digit| char::from(digit).is_digit(radix)).count();
    let (digits, suffix) = digits.split_at(length);
    match (radix, suffix.bytes().next()) {
        (10, Some(b'.' | b'e' | b'E')) => return decimal_float(text),
        (16, Some(b'.' | b'p' | b'P')) => return hexadecimal_float(&text[2..]),
        _ => {}
    }
    let radix = if radix == 10 && digits.len() > 1 && digits.starts_with('0') { 8 } else { radix };
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "does not fit in 64 bits",
        _ => MALFORMED,
    })?;
    let size = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let longs = match size.unwrap_or(suffix) {
        "" => 0,
        "l" | "L" => 1,
        "ll" | "LL" => 2,
        _ => return Err("has a suffix that no integer can have"),
    };
    Ok(ExprKind::Int(IntLiteral { value, is_decimal: radix == 10, is_unsigned: size.is_some(), longs }))
}

const MALFORMED: &str = "is not a valid number";

fn split_float_suffix(text: &str) -> (&str, FloatSuffix) {
    let sized = text.len().checked_sub(3).and_then(|at| text.split_at_checked(at));
    match (sized, text.as_bytes().last()) {
        (Some((digits, "f16" | "F16")), _) => (digits, FloatSuffix::Half),
        (Some((digits, "f32" | "F32")), _) => (digits, FloatSuffix::Float),
        (Some((digits, "f64" | "F64")), _) => (digits, FloatSuffix::Double),
        _ if text.ends_with("#INF") => (text, FloatSuffix::None),
        (_, Some(b'f' | b'F')) => (&text[..text.len() - 1], FloatSuffix::Float),
        (_, Some(b'h' | b'H')) => (&text[..text.len() - 1], FloatSuffix::Half),
        (_, Some(b'l' | b'L')) => (&text[..text.len() - 1], FloatSuffix::Double),
        _ => (text, FloatSuffix::None),
    }
}

fn decimal_float(text: &str) -> Result<ExprKind<'static>, &'static str> {
    let (digits, suffix) = split_float_suffix(text);
    let value = match suffix {
        _ if digits.ends_with("#INF") => Ok(f64::INFINITY),
        // Going through a double would round twice.
        FloatSuffix::Float => digits.parse::<f32>().map(f64::from),
        _ => digits.parse(),
    };
    value.map(|value| ExprKind::Float(value, suffix)).map_err(|_| MALFORMED)
}

fn hexadecimal_float(text: &str) -> Result<ExprKind<'static>, &'static str> {
    let (mantissa, exponent) = text.split_once(['p', 'P']).ok_or(MALFORMED)?;
    let (exponent, suffix) = split_float_suffix(exponent);
    let exponent: i32 = exponent.parse().map_err(|_| MALFORMED)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.chars().chain(fraction.chars());
    let value = digits.try_fold(0.0, |value, digit| Some(value * 16.0 + f64::from(digit.to_digit(16)?)));
    let scale = libm::exp2(f64::from(exponent) - 4.0 * fraction.len() as f64);
    Ok(ExprKind::Float(value.ok_or(MALFORMED)? * scale, suffix))
}

/// The text between a literal's quotes, with C's escapes replaced.
fn unescape(literal: &str) -> String {
    let mut inner = literal.chars();
    inner.next();
    inner.next_back();
    let mut characters = inner.peekable();
    let mut text = String::with_capacity(literal.len());
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        let Some(escape) = characters.next() else { break };
        let mut code = |radix: u32, first: u32, more: usize| {
            let digits = std::iter::from_fn(|| characters.next_if(|digit| digit.is_digit(radix))?.to_digit(radix));
            char::from(digits.take(more).fold(first, |code, digit| code * radix + digit) as u8)
        };
        text.push(match escape {
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            'x' => code(16, 0, 2),
            '0'..='7' => code(8, u32::from(escape) - u32::from('0'), 2),
            other => other,
        });
    }
    text
}

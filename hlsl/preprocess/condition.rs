//! Evaluates the expression of an `#if`.

use super::{MAX_NESTING, Preprocessor, unquote};
use crate::{Diagnostic, Interner, Span, Token, TokenKind, sym};

/// C evaluates conditions in its widest signed and unsigned types.
#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), unsigned: false }
    }
}

impl Value {
    fn is_true(self) -> bool {
        self.bits != 0
    }
}

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, directive: Span, line: &[Token]) -> bool {
        let tokens = self.expand_condition(line, line.last().map_or(directive, |last| last.span));
        let mut evaluator = Evaluator { tokens: &tokens, interner: self.interner, depth: 0 };
        let value = evaluator.conditional(true).and_then(|value| evaluator.expect(TokenKind::End).map(|()| value));
        value.map_err(|error| self.report(error)).is_ok_and(Value::is_true)
    }

    /// Expands macros, and replaces each use of `defined` by `true` or `false`. The result has an end token.
    fn expand_condition(&mut self, line: &[Token], end: Span) -> Vec<Token> {
        self.push_bounded(line, end);
        let mut tokens = Vec::with_capacity(line.len() + 1);
        loop {
            let mut token = self.next_expanded();
            if token.is_word(sym::DEFINED) {
                let operand = match self.pending.last() {
                    Some(next) if next.kind == TokenKind::Identifier => Some(vec![self.next_unexpanded()]),
                    _ => self.read_operand(token),
                };
                match operand.as_deref() {
                    Some([name]) if name.kind == TokenKind::Identifier => {
                        token.symbol = if self.macro_named(name.symbol).is_some() { sym::TRUE } else { sym::FALSE };
                    }
                    Some(_) => self.error(token.span, "`defined` needs the name of one macro"),
                    None => {}
                }
            }
            tokens.push(token);
            if token.kind == TokenKind::End {
                return tokens;
            }
        }
    }
}

/// Each method's `live` is false in an operand that short-circuiting skips, where division by zero is allowed.
struct Evaluator<'a> {
    tokens: &'a [Token],
    interner: &'a Interner,
    depth: usize,
}

impl Evaluator<'_> {
    fn next(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[usize::from(token.kind != TokenKind::End)..];
        token
    }

    fn expect(&mut self, kind: TokenKind) -> Result<(), Diagnostic> {
        let token = self.next();
        if token.kind == kind {
            return Ok(());
        }
        let wanted = kind.punctuation().map_or("an operator".to_owned(), |text| format!("`{text}`"));
        Err(Diagnostic::error(token.span, format!("expected {wanted} in the condition")))
    }

    fn nested(
        &mut self,
        inner: fn(&mut Self, bool) -> Result<Value, Diagnostic>,
        live: bool,
    ) -> Result<Value, Diagnostic> {
        if self.depth == MAX_NESTING {
            let message = format!("nesting in the condition exceeds the limit of {MAX_NESTING} levels");
            return Err(Diagnostic::error(self.tokens[0].span, message));
        }
        self.depth += 1;
        let value = inner(self, live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, live: bool) -> Result<Value, Diagnostic> {
        let condition = self.binary(0, live)?;
        if self.tokens[0].kind != TokenKind::Question {
            return Ok(condition);
        }
        self.next();
        let first = self.nested(Self::conditional, live && condition.is_true())?;
        self.expect(TokenKind::Colon)?;
        let second = self.nested(Self::conditional, live && !condition.is_true())?;
        let chosen = if condition.is_true() { first } else { second };
        Ok(Value { unsigned: first.unsigned || second.unsigned, ..chosen })
    }

    fn binary(&mut self, above: u8, live: bool) -> Result<Value, Diagnostic> {
        let mut left = self.unary(live)?;
        while let Some(level) = self.tokens[0].kind.infix().map(|(_, level)| level).filter(|&level| level > above) {
            let operator = self.next();
            let decided = operator.kind == if left.is_true() { TokenKind::PipePipe } else { TokenKind::AmpAmp };
            let right = self.binary(level, live && !decided)?;
            left = match apply(operator.kind, left, right) {
                Some(value) => value,
                None if live => return Err(Diagnostic::error(operator.span, "the condition divides by zero")),
                None => left,
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Result<Value, Diagnostic> {
        let token = self.next();
        let spelling = token.spelling(self.interner);
        match token.kind {
            TokenKind::Identifier => Ok((token.symbol == sym::TRUE).into()),
            TokenKind::Number => integer(spelling).ok_or_else(|| {
                Diagnostic::error(token.span, format!("a condition needs integers, and `{spelling}` is not one"))
            }),
            TokenKind::Character => {
                let bits = unquote(spelling).bytes().fold(0, |bits: i64, byte| bits << 8 | i64::from(byte));
                Ok(Value { bits, unsigned: false })
            }
            TokenKind::Plus => self.nested(Self::unary, live),
            TokenKind::Minus => {
                self.nested(Self::unary, live).map(|value| Value { bits: value.bits.wrapping_neg(), ..value })
            }
            TokenKind::Tilde => self.nested(Self::unary, live).map(|value| Value { bits: !value.bits, ..value }),
            TokenKind::Bang => self.nested(Self::unary, live).map(|value| (!value.is_true()).into()),
            TokenKind::LeftParen => {
                let value = self.nested(Self::conditional, live)?;
                self.expect(TokenKind::RightParen).map(|()| value)
            }
            _ => Err(Diagnostic::error(token.span, "expected a value in the condition")),
        }
    }
}

/// `None` for a division by zero.
fn apply(operator: TokenKind, left: Value, right: Value) -> Option<Value> {
    use TokenKind::*;
    let unsigned = match operator {
        // As in C, the count of a shift does not change its type.
        LessLess | GreaterGreater => left.unsigned,
        _ => left.unsigned || right.unsigned,
    };
    let widen = |value: Value| if unsigned { i128::from(value.bits as u64) } else { i128::from(value.bits) };
    let a = widen(left);
    let b = widen(right);
    let number = |result: i128| Value { bits: result as i64, unsigned };
    Some(match operator {
        PipePipe => (a != 0 || b != 0).into(),
        AmpAmp => (a != 0 && b != 0).into(),
        EqualEqual => (a == b).into(),
        BangEqual => (a != b).into(),
        Less => (a < b).into(),
        Greater => (a > b).into(),
        LessEqual => (a <= b).into(),
        GreaterEqual => (a >= b).into(),
        Pipe => number(a | b),
        Caret => number(a ^ b),
        Amp => number(a & b),
        LessLess => number(a << b.clamp(0, 64)),
        GreaterGreater => number(a >> b.clamp(0, 64)),
        Plus => number(a + b),
        Minus => number(a - b),
        Star => number(a.wrapping_mul(b)),
        Slash => number(a.checked_div(b)?),
        _ => number(a.checked_rem(b)?),
    })
}

fn integer(spelling: &str) -> Option<Value> {
    let number = spelling.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&number[2..], 16),
        [b'0', b'b' | b'B', ..] => (&number[2..], 2),
        [b'0', ..] => (number, 8),
        _ => (number, 10),
    };
    let bits = u64::from_str_radix(digits, radix).ok()? as i64;
    Some(Value { bits, unsigned: bits < 0 || spelling.contains(['u', 'U']) })
}

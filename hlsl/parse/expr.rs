//! Expressions.

use super::meaning::Meaning;
use super::{Parsed, Parser, is_name};
use crate::ast::{Expr, ExprKind, Infix, Name, Segment, TemplateArgument};
use crate::hir::{BinaryOp, UnaryOp};
use crate::{Span, TokenKind, limits, sym};

type ParsedExpr<'a> = Parsed<&'a Expr<'a>>;

fn compound_assignment(kind: TokenKind) -> Option<BinaryOp> {
    Some(match kind {
        TokenKind::PlusEqual => BinaryOp::Add,
        TokenKind::MinusEqual => BinaryOp::Subtract,
        TokenKind::StarEqual => BinaryOp::Multiply,
        TokenKind::SlashEqual => BinaryOp::Divide,
        TokenKind::PercentEqual => BinaryOp::Remainder,
        TokenKind::AmpEqual => BinaryOp::BitAnd,
        TokenKind::PipeEqual => BinaryOp::BitOr,
        TokenKind::CaretEqual => BinaryOp::BitXor,
        TokenKind::LessLessEqual => BinaryOp::ShiftLeft,
        TokenKind::GreaterGreaterEqual => BinaryOp::ShiftRight,
        _ => return None,
    })
}

impl<'a> Parser<'a, '_> {
    pub(super) fn node(&self, kind: ExprKind<'a>, span: Span) -> &'a Expr<'a> {
        self.alloc(Expr { kind, span })
    }

    /// Consumes an operator that makes the tree taller without nesting the source.
    fn chain_operator(&mut self) -> Parsed<Span> {
        self.operators += 1;
        if self.operators > limits::OPERATORS {
            return self.exceed(format!("this expression has more than the limit of {} operators", limits::OPERATORS));
        }
        Ok(self.advance().span)
    }

    pub(super) fn expression(&mut self) -> ParsedExpr<'a> {
        let mut left = self.assignment()?;
        while self.at(TokenKind::Comma) {
            let span = self.chain_operator()?;
            let right = self.assignment()?;
            left = self.node(ExprKind::Infix(Infix::Comma, left, right), span);
        }
        Ok(left)
    }

    /// What follows the `=` of a declarator.
    pub(super) fn initializer(&mut self) -> ParsedExpr<'a> {
        self.operators = 0;
        if !self.at(TokenKind::LeftBrace) {
            return self.assignment();
        }
        let span = self.advance().span;
        let items = self.nested(|parser| parser.separated(TokenKind::RightBrace, Self::initializer))?;
        Ok(self.node(ExprKind::List(items), span))
    }

    pub(super) fn assignment(&mut self) -> ParsedExpr<'a> {
        let target = self.conditional()?;
        let op = compound_assignment(self.token.kind);
        if op.is_none() && !self.at(TokenKind::Equal) {
            return Ok(target);
        }
        let span = self.advance().span;
        let value = self.nested(Self::assignment)?;
        Ok(self.node(ExprKind::Assign(op, target, value), span))
    }

    pub(super) fn conditional(&mut self) -> ParsedExpr<'a> {
        let condition = self.binary(1)?;
        if !self.at(TokenKind::Question) {
            return Ok(condition);
        }
        let span = self.advance().span;
        let then = self.nested(Self::expression)?;
        self.expect(TokenKind::Colon)?;
        let otherwise = self.nested(Self::assignment)?;
        Ok(self.node(ExprKind::Conditional(condition, then, otherwise), span))
    }

    fn binary(&mut self, weakest: u8) -> ParsedExpr<'a> {
        let mut left = self.unary()?;
        while let Some((op, precedence)) = self.token.kind.infix() {
            let closes = matches!(self.token.kind, TokenKind::Greater | TokenKind::GreaterGreater);
            if precedence < weakest {
                break;
            }
            // In `A<B<1>>` these are closing brackets, and no operators.
            if closes && self.in_template_arguments && !self.at_shift_in_arguments() {
                break;
            }
            let span = self.chain_operator()?;
            let right = self.binary(precedence + 1)?;
            left = self.node(ExprKind::Infix(op, left, right), span);
        }
        Ok(left)
    }

    fn at_shift_in_arguments(&self) -> bool {
        self.at(TokenKind::GreaterGreater) && self.is_shift_in_arguments(self.position)
    }

    /// Parses between brackets, where `>` compares again.
    pub(super) fn bracketed<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::take(&mut self.in_template_arguments);
        let result = self.nested(parse);
        self.in_template_arguments = outer;
        result
    }

    fn unary(&mut self) -> ParsedExpr<'a> {
        let span = self.token.span;
        let op = match self.token.kind {
            TokenKind::Plus => None,
            TokenKind::Minus => Some(UnaryOp::Negate),
            TokenKind::Bang => Some(UnaryOp::Not),
            TokenKind::Tilde => Some(UnaryOp::BitNot),
            TokenKind::PlusPlus | TokenKind::MinusMinus => {
                let increments = self.advance().kind == TokenKind::PlusPlus;
                let target = self.nested(Self::unary)?;
                return Ok(self.node(ExprKind::Step { target, increments, is_prefix: true }, span));
            }
            TokenKind::Star | TokenKind::Amp => return self.fail(span, "HLSL has no pointers"),
            TokenKind::LeftParen => return self.parenthesized(),
            TokenKind::Identifier if self.token.symbol == sym::SIZEOF => return self.sizeof(),
            _ => {
                let primary = self.primary()?;
                return self.postfix(primary);
            }
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        Ok(self.node(ExprKind::Unary(op, operand), span))
    }

    /// A cast, or an expression in parentheses.
    fn parenthesized(&mut self) -> ParsedExpr<'a> {
        let span = self.advance().span;
        if self.at_type_name() || self.at_cast_to_unknown() {
            let ty = self.bracketed(Self::type_name)?;
            self.expect(TokenKind::RightParen)?;
            let operand = self.nested(Self::unary)?;
            return Ok(self.node(ExprKind::Cast(ty, operand), span));
        }
        let inner = self.bracketed(Self::expression)?;
        self.expect(TokenKind::RightParen)?;
        self.postfix(self.node(ExprKind::Parenthesized(inner), inner.span))
    }

    /// Whether `name)` is followed by an operand, so that only a cast makes sense.
    fn at_cast_to_unknown(&mut self) -> bool {
        let Some((Meaning::Unknown, end)) = self.scan_name(self.position) else { return false };
        let after = self.token_at(end + 1);
        self.token_at(end).kind == TokenKind::RightParen && (after.kind == TokenKind::Number || is_name(after))
    }

    fn sizeof(&mut self) -> ParsedExpr<'a> {
        let span = self.advance().span;
        let start = self.position;
        let operand = if self.eat(TokenKind::LeftParen) && self.at_type_name() {
            let ty = self.bracketed(Self::type_name)?;
            self.expect(TokenKind::RightParen)?;
            TemplateArgument::Type(ty)
        } else {
            self.seek(start);
            TemplateArgument::Value(self.nested(Self::unary)?)
        };
        Ok(self.node(ExprKind::Sizeof(operand), span))
    }

    fn primary(&mut self) -> ParsedExpr<'a> {
        let token = self.token;
        let kind = match (token.kind, token.symbol) {
            (TokenKind::Number, _) => self.number(),
            (TokenKind::Character, _) => self.character(),
            (TokenKind::String, _) => ExprKind::String(self.string()?),
            (TokenKind::Identifier, sym::TRUE | sym::FALSE) => ExprKind::Bool(self.advance().symbol == sym::TRUE),
            (TokenKind::Identifier, sym::THIS) => {
                self.advance();
                ExprKind::This
            }
            (TokenKind::Identifier, _) if self.at_plain_value() => ExprKind::Ident(self.take_ident()),
            (TokenKind::Identifier, sym::TYPENAME | sym::UNSIGNED) => self.construction()?,
            _ if self.at_decltype() => self.construction()?,
            _ if self.at_name() || self.at(TokenKind::ColonColon) || token.is_word(sym::OPERATOR) => {
                if self.scan_name(self.position).is_some_and(|(meaning, _)| meaning.is_type()) {
                    self.construction()?
                } else {
                    let (name, _) = self.name(false)?;
                    return Ok(self.node(ExprKind::Name(self.alloc(name)), name.span()));
                }
            }
            (TokenKind::LeftBrace, _) => {
                return self.fail(token.span, "a list in braces can only initialize a variable");
            }
            _ => return self.expected("an expression"),
        };
        Ok(self.node(kind, token.span))
    }

    /// Whether the current token is a whole name, and not of a type.
    fn at_plain_value(&mut self) -> bool {
        let symbol = self.token.symbol;
        let meaning = self.meaning(symbol);
        self.at_name()
            && !meaning.is_type()
            && !self.is_decltype(self.position)
            && self.peek(1).kind != TokenKind::ColonColon
            && !self.opens_arguments(symbol, meaning, self.position + 1)
    }

    /// `type(arguments)`
    fn construction(&mut self) -> Parsed<ExprKind<'a>> {
        let specifier = self.nested(Self::specifier)?;
        if !self.at(TokenKind::LeftParen) {
            return self.fail(specifier.span, "expected a value, found a type");
        }
        self.advance();
        Ok(ExprKind::Construct(self.alloc(specifier), self.arguments()?))
    }

    /// What follows the `(` of a call.
    pub(super) fn arguments(&mut self) -> Parsed<&'a [&'a Expr<'a>]> {
        self.bracketed(|parser| parser.separated(TokenKind::RightParen, Self::assignment))
    }

    fn postfix(&mut self, mut base: &'a Expr<'a>) -> ParsedExpr<'a> {
        loop {
            base = match self.token.kind {
                TokenKind::LeftParen => {
                    self.chain_operator()?;
                    let arguments = self.arguments()?;
                    self.node(ExprKind::Call(base, arguments), base.span)
                }
                TokenKind::LeftBracket => {
                    self.chain_operator()?;
                    let index = self.bracketed(Self::expression)?;
                    self.expect(TokenKind::RightBracket)?;
                    self.node(ExprKind::Index(base, index), base.span)
                }
                TokenKind::Dot => {
                    self.chain_operator()?;
                    let name = self.member_name()?;
                    self.node(ExprKind::Member(base, self.alloc(name)), name.span())
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    let increments = self.at(TokenKind::PlusPlus);
                    let span = self.chain_operator()?;
                    self.node(ExprKind::Step { target: base, increments, is_prefix: false }, span)
                }
                TokenKind::Arrow => return self.fail(self.token.span, "HLSL has no pointers; use `.` instead of `->`"),
                _ => return Ok(base),
            };
        }
    }

    fn member_name(&mut self) -> Parsed<Name<'a>> {
        if self.peek(1).kind == TokenKind::ColonColon {
            return Ok(self.name(false)?.0);
        }
        let forced = self.eat_word(sym::TEMPLATE);
        let ident = self.ident_or_operator()?;
        let has_arguments =
            self.at(TokenKind::Less) && (forced || self.opens_arguments(ident.symbol, Meaning::Unknown, self.position));
        let arguments = has_arguments.then(|| self.template_arguments()).transpose()?;
        Ok(Name { qualifiers: &[], last: Segment { ident, arguments } })
    }
}

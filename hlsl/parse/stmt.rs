//! Statements.

use smallvec::SmallVec;

use super::decl::Place;
use super::meaning::Meaning;
use super::{Parsed, Parser, is_name};
use crate::ast::{Block, Branch, Condition, Expr, Loop, Name, Stmt, StmtKind, Variables};
use crate::{TokenKind, Version, limits, sym};

impl<'a> Parser<'a, '_> {
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let mark = self.names.enter_block(None);
        let result = self.nested(parse);
        self.names.leave(mark);
        result
    }

    pub(super) fn block(&mut self) -> Parsed<Block<'a>> {
        self.expect(TokenKind::LeftBrace)?;
        self.scoped(|parser| {
            let mut statements = SmallVec::<[Stmt; 8]>::new();
            while !matches!(parser.token.kind, TokenKind::RightBrace | TokenKind::End) {
                let start = parser.position;
                let span = parser.token.span;
                statements.push(parser.statement().unwrap_or_else(|_| {
                    parser.recover(start);
                    Stmt { kind: StmtKind::Error, span }
                }));
            }
            let end = parser.token.span;
            parser.expect(TokenKind::RightBrace)?;
            Ok(Block { statements: parser.alloc_slice(&statements), end })
        })
    }

    /// The body of a branch or loop.
    fn body(&mut self) -> Parsed<Stmt<'a>> {
        if self.at(TokenKind::LeftBrace) { self.statement() } else { self.scoped(Self::statement) }
    }

    fn statement(&mut self) -> Parsed<Stmt<'a>> {
        self.operators = 0;
        let span = self.token.span;
        let kind = match (self.token.kind, self.token.symbol) {
            (TokenKind::LeftBrace, _) => StmtKind::Block(self.block()?.statements),
            (TokenKind::LeftBracket, _) => {
                let attributes = self.attributes()?;
                let statement = self.nested(Self::statement)?;
                return Ok(Stmt { kind: StmtKind::Attributed(attributes, self.alloc(statement)), ..statement });
            }
            (TokenKind::Identifier, sym::IF) => self.scoped(Self::branches)?,
            (TokenKind::Identifier, sym::FOR) if self.options.version < Version::V2021 => self.for_loop()?,
            (TokenKind::Identifier, sym::FOR) => self.scoped(Self::for_loop)?,
            (TokenKind::Identifier, sym::WHILE) => self.scoped(Self::while_loop)?,
            (TokenKind::Identifier, sym::DO) => self.do_loop()?,
            (TokenKind::Identifier, sym::SWITCH) => self.scoped(|parser| {
                let selector = parser.header()?;
                let body = parser.body()?;
                Ok(StmtKind::Switch(selector, parser.alloc(body)))
            })?,
            (TokenKind::Identifier, sym::CASE | sym::DEFAULT) => {
                let value = (self.advance().symbol == sym::CASE).then(|| self.conditional()).transpose()?;
                self.expect(TokenKind::Colon)?;
                StmtKind::Case(value)
            }
            (TokenKind::Identifier, sym::BREAK) => self.jump(StmtKind::Break)?,
            (TokenKind::Identifier, sym::CONTINUE) => self.jump(StmtKind::Continue)?,
            (TokenKind::Identifier, sym::DISCARD) => self.jump(StmtKind::Discard)?,
            (TokenKind::Identifier, sym::RETURN) => {
                self.advance();
                StmtKind::Return(self.expression_before(TokenKind::Semicolon)?)
            }
            _ => return self.simple_statement(),
        };
        Ok(Stmt { kind, span })
    }

    fn jump(&mut self, kind: StmtKind<'a>) -> Parsed<StmtKind<'a>> {
        self.advance();
        self.expect(TokenKind::Semicolon)?;
        Ok(kind)
    }

    /// An optional expression and the token that ends it.
    fn expression_before(&mut self, end: TokenKind) -> Parsed<Option<&'a Expr<'a>>> {
        let expression = (!self.at(end)).then(|| self.expression()).transpose()?;
        self.expect(end)?;
        Ok(expression)
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Parsed<Stmt<'a>> {
        let span = self.token.span;
        let kind = if self.at_declaration_keyword() || self.at_variable() {
            StmtKind::Decl(self.declaration(&[], Place::Block, false)?)
        } else {
            self.expression_before(TokenKind::Semicolon)?.map_or(StmtKind::Empty, StmtKind::Expr)
        };
        Ok(Stmt { kind, span })
    }

    /// Whether a declaration with a type in front starts here. Two names in a row can be nothing else.
    fn at_variable(&mut self) -> bool {
        if self.at_type_keyword() {
            return true;
        }
        self.scan_name(self.position).is_some_and(|(meaning, end)| match self.token_at(end).kind {
            TokenKind::Identifier => true,
            TokenKind::LeftParen => meaning.is_type() && self.is_declarator_in_parentheses(end),
            _ => meaning.is_type(),
        })
    }

    /// Whether `(name)` at `position`, after a type, declares a variable. As in C++, `float (x) = 1;` does.
    fn is_declarator_in_parentheses(&self, position: usize) -> bool {
        is_name(self.token_at(position + 1))
            && self.token_at(position + 2).kind == TokenKind::RightParen
            && self.token_at(position + 3).kind == TokenKind::Equal
    }

    fn condition(&mut self) -> Parsed<Condition<'a>> {
        if !self.at_variable() {
            return self.expression().map(Condition::Expr);
        }
        let specifier = self.specifier()?;
        let name = self.ident()?;
        self.names.declare(name.symbol, Meaning::Value);
        if !self.at(TokenKind::Equal) {
            return self.expected("`=`");
        }
        let declarator = self.declarator(Name::plain(name), Place::Block)?;
        let declarators = self.alloc_slice(&[declarator]);
        Ok(Condition::Variable(self.alloc(Variables { specifier, declarators })))
    }

    /// `keyword (condition)`
    fn header(&mut self) -> Parsed<Condition<'a>> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        let condition = self.condition()?;
        self.expect(TokenKind::RightParen)?;
        Ok(condition)
    }

    /// A chain of `else if` is read in a loop, so that its length is not nesting.
    fn branches(&mut self) -> Parsed<StmtKind<'a>> {
        let mut branches = SmallVec::<[Branch; 2]>::new();
        let mut attributes: &[_] = &[];
        let otherwise = loop {
            if branches.len() >= limits::BRANCHES {
                return self.exceed(format!("this `if` has more than the limit of {} branches", limits::BRANCHES));
            }
            let span = self.token.span;
            let condition = self.header()?;
            branches.push(Branch { attributes, condition, body: self.body()?, span });
            if !self.eat_word(sym::ELSE) {
                break None;
            }
            attributes = self.attributes()?;
            if !self.token.is_word(sym::IF) {
                let body = self.body()?;
                let kind = StmtKind::Attributed(attributes, self.alloc(body));
                break Some(self.alloc(if attributes.is_empty() { body } else { Stmt { kind, ..body } }));
            }
        };
        Ok(StmtKind::If(self.alloc_slice(&branches), otherwise))
    }

    fn for_loop(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        let start = Some(self.simple_statement()?);
        let condition = (!self.at(TokenKind::Semicolon)).then(|| self.condition()).transpose()?;
        self.expect(TokenKind::Semicolon)?;
        let step = self.expression_before(TokenKind::RightParen)?;
        let body = self.body()?;
        Ok(StmtKind::Loop(self.alloc(Loop { start, condition, step, body, tests_first: true })))
    }

    fn while_loop(&mut self) -> Parsed<StmtKind<'a>> {
        let condition = Some(self.header()?);
        let body = self.body()?;
        Ok(StmtKind::Loop(self.alloc(Loop { start: None, condition, step: None, body, tests_first: true })))
    }

    fn do_loop(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        let body = self.body()?;
        if !self.token.is_word(sym::WHILE) {
            return self.expected("`while`");
        }
        let condition = Some(self.header()?);
        self.expect(TokenKind::Semicolon)?;
        Ok(StmtKind::Loop(self.alloc(Loop { start: None, condition, step: None, body, tests_first: false })))
    }
}

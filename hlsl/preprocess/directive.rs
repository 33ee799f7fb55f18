//! Tells directives apart, and handles conditionals and `#line`.

use super::{Preprocessor, unquote};
use crate::{Diagnostic, Group, Span, Token, TokenKind, sym};

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub span: Span,
    taken: bool,
    seen_else: bool,
}

impl Preprocessor<'_> {
    /// Obeys the directive whose tokens after the `#` are `line`. `block_end` is the section that ends its block.
    pub(super) fn directive(&mut self, line: &[Token], block_end: usize) {
        let Some((&word, rest)) = line.split_first() else { return };
        match word.symbol {
            sym::IF | sym::IFDEF | sym::IFNDEF => {
                self.continue_conditional(
                    Conditional { span: word.span, taken: false, seen_else: false },
                    line,
                    block_end,
                );
            }
            sym::ELIF | sym::ELSE | sym::ENDIF => {
                let name = &self.interner[word.symbol];
                match self.files.last_mut().and_then(|file| file.conditionals.pop()) {
                    None => self.error(word.span, format!("#{name} has no #if")),
                    Some(_) if word.symbol == sym::ENDIF => self.expect_end_of_line(rest),
                    Some(conditional) => {
                        if conditional.seen_else {
                            self.error(word.span, format!("#{name} comes after #else"));
                        }
                        self.continue_conditional(conditional, line, block_end);
                    }
                }
            }
            sym::DEFINE => {
                if let Some(name) = self.macro_name(line) {
                    self.define(name, &rest[1..]);
                }
            }
            sym::UNDEF => {
                if let Some(name) = self.macro_name(line) {
                    *self.macro_slot(name.symbol) = None;
                    self.expect_end_of_line(&rest[1..]);
                }
            }
            sym::INCLUDE => self.include(word, rest),
            sym::PRAGMA => self.pragma(word.span, rest),
            sym::ERROR => self.error(word.span, format!("#{}", self.spell(line))),
            sym::WARNING => self.report(Diagnostic::warning(Group::WarningDirective, word.span, self.spell(rest))),
            sym::LINE => {
                let operands = self.expand_all(rest);
                self.renumber(line, &operands);
            }
            _ if word.kind == TokenKind::Number => self.renumber(line, line),
            _ => self.error(word.span, format!("unknown directive #{}", word.spelling(self.interner))),
        }
    }

    /// Enters the block that `line` opens if it is the one to take, and otherwise jumps to its end.
    fn continue_conditional(&mut self, mut conditional: Conditional, line: &[Token], block_end: usize) {
        let word = line[0];
        let take = !conditional.taken
            && match word.symbol {
                sym::IF | sym::ELIF => self.condition(word.span, &line[1..]),
                sym::ELSE => {
                    self.expect_end_of_line(&line[1..]);
                    true
                }
                _ => self.macro_name(line).is_some_and(|name| {
                    self.expect_end_of_line(&line[2..]);
                    self.macro_named(name.symbol).is_some() == (word.symbol == sym::IFDEF)
                }),
            };
        conditional.taken |= take;
        conditional.seen_else |= word.symbol == sym::ELSE;
        if let Some(file) = self.files.last_mut() {
            file.conditionals.push(conditional);
            if !take {
                file.next_section = block_end;
            }
        }
    }

    fn macro_name(&mut self, line: &[Token]) -> Option<Token> {
        let name = line.get(1).copied().filter(|name| name.kind == TokenKind::Identifier);
        if name.is_none() {
            self.error(line.get(1).unwrap_or(&line[0]).span, "expected the name of a macro");
        }
        name
    }

    pub(super) fn expect_end_of_line(&mut self, rest: &[Token]) {
        if let Some(extra) = rest.first() {
            self.report(Diagnostic::warning(Group::ExtraTokens, extra.span, "the rest of this directive is ignored"));
        }
    }

    fn renumber(&mut self, line: &[Token], operands: &[Token]) {
        if self.options.ignore_line_directives {
            return;
        }
        let Some(number) = operands.first().and_then(|number| self.interner[number.symbol].parse().ok()) else {
            return self.error(line[0].span, "#line needs a line number");
        };
        let name = match operands.get(1) {
            Some(name) if name.kind == TokenKind::String => Some(unquote(&self.interner[name.symbol]).into()),
            Some(other) => return self.error(other.span, "expected a file name in quotes"),
            None => None,
        };
        if let (Some(file), Some(last)) = (self.files.last(), line.last()) {
            self.output.sources.renumber(file.id, (last.span.end - file.base) as usize, number, name);
        }
    }
}

//! The pragmas that DXC knows. Like DXC, this ignores all others, `#pragma warning` among them.

use super::{Preprocessor, unquote};
use crate::{Diagnostic, Group, Span, Token, TokenFlags, TokenKind, sym};

/// A `#pragma dxc diagnostic`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WarningPragma {
    /// It holds for what is read after this.
    pub span: Span,
    /// What follows the word `diagnostic`.
    pub control: WarningControl,
}

/// What a [`WarningPragma`] asks for. Groups are named without `-W`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WarningControl {
    /// Saves the treatment of all groups.
    Push,
    /// Returns to what was last saved.
    Pop,
    /// `ignored "-Wname"`, with the name as it is written.
    Ignore(String),
    /// `warning`: shown, and no error even under `-WX`.
    Warn(String),
    /// `error` or `fatal`.
    Deny(String),
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, span: Span, line: &[Token]) {
        let Some((word, operands)) = line.split_first() else { return };
        match word.spelling(self.interner) {
            "once" => return self.include_only_once(),
            "pack_matrix" => self.pack_matrix(span, operands),
            "dxc" => self.warning_pragma(span, operands),
            "message" => {
                let tokens = self.expand_all(operands);
                let strings = tokens.iter().filter(|token| token.kind == TokenKind::String);
                let message: String = strings.map(|token| unquote(&self.interner[token.symbol])).collect();
                self.report(Diagnostic::warning(Group::PragmaMessages, word.span, message));
            }
            _ => {}
        }
        self.output.pragmas.push((self.output.tokens.len(), line.to_vec()));
    }

    /// Obeys `_Pragma("...")`.
    pub(super) fn pragma_operator(&mut self, word: Token) {
        let Some(operand) = self.read_operand(word) else { return };
        let [Token { kind: TokenKind::String, symbol, .. }] = self.expand_all(&operand)[..] else {
            return self.error(word.span, "_Pragma needs one string");
        };
        let text = unquote(&self.interner[symbol]);
        let line = self.reader.read_text(&text, word.span, self.interner);
        self.pragma(word.span, &line);
        self.inherited_flags = TokenFlags::LINE_START;
    }

    fn pack_matrix(&mut self, span: Span, operands: &[Token]) {
        use TokenKind::{Identifier, LeftParen, RightParen};
        let operands = self.expand_all(operands);
        let shape: Vec<_> = operands.iter().map(|token| (token.kind, token.symbol)).collect();
        self.pack_matrix = match shape[..] {
            [(LeftParen, _), (Identifier, sym::ROW_MAJOR), (RightParen, _)] => TokenFlags::PACK_ROW_MAJOR,
            [(LeftParen, _), (Identifier, sym::COLUMN_MAJOR), (RightParen, _)] => TokenFlags::PACK_COLUMN_MAJOR,
            [(LeftParen, _), (Identifier, sym::ROW_MAJOR | sym::COLUMN_MAJOR), (RightParen, _), ..] => {
                let message = "this pragma is ignored, because something follows its `)`";
                return self.report(Diagnostic::warning(Group::IgnoredPragmas, operands[3].span, message));
            }
            _ => return self.error(span, "expected pack_matrix(row_major) or pack_matrix(column_major)"),
        };
    }

    fn warning_pragma(&mut self, span: Span, operands: &[Token]) {
        let words: Vec<&str> = operands.iter().map(|token| token.spelling(self.interner)).collect();
        let group = |option: &str| Some(option.strip_prefix("\"-W")?.strip_suffix('"')?.to_owned());
        let control = match words[..] {
            ["diagnostic", "push"] => Some(WarningControl::Push),
            ["diagnostic", "pop"] => Some(WarningControl::Pop),
            ["diagnostic", "ignored", option] => group(option).map(WarningControl::Ignore),
            ["diagnostic", "warning", option] => group(option).map(WarningControl::Warn),
            ["diagnostic", "error" | "fatal", option] => group(option).map(WarningControl::Deny),
            ["diagnostic", ..] => None,
            _ => return,
        };
        match control {
            Some(control) => self.output.warning_pragmas.push(WarningPragma { span, control }),
            None => {
                let message = "expected push, pop, or one of ignored, warning, error and fatal with a \"-W\" option";
                self.report(Diagnostic::warning(Group::UnknownPragmas, span, message));
            }
        }
    }
}

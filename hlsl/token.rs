//! Tokens, as the preprocessor hands them to the parser.

use crate::ast::Infix;
use crate::hir::BinaryOp;
use crate::{Interner, Span, Symbol};

/// One token. Keywords are identifiers: compare [`Token::symbol`] with the constants in [`crate::sym`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Each punctuator is a kind of its own.
    pub kind: TokenKind,
    /// They keep the layout for `-P` and `#`, and the state of `pack_matrix`.
    pub flags: TokenFlags,
    /// The spelling of an identifier or literal, with its quotes and suffix. Empty for punctuation.
    pub symbol: Symbol,
    /// It also tells which macros the token came through.
    pub span: Span,
}

bitflags::bitflags! {
    /// What surrounded a token in the source.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        /// The first token on its line.
        const LINE_START = 1;
        /// White space or a comment comes before it.
        const SPACE_BEFORE = 1 << 1;
        /// A macro's name that was met inside that macro, and is never expanded.
        const NO_EXPAND = 1 << 2;
        /// `#pragma pack_matrix(row_major)` is in force here.
        const PACK_ROW_MAJOR = 1 << 3;
        /// `#pragma pack_matrix(column_major)` is in force here.
        const PACK_COLUMN_MAJOR = 1 << 4;
        /// It may be written across several lines.
        const CONTINUED = 1 << 5;
    }
}

impl Token {
    /// Whether this is the identifier or keyword `name`.
    pub(crate) fn is_word(&self, name: Symbol) -> bool {
        self.kind == TokenKind::Identifier && self.symbol == name
    }

    /// The token as it is written.
    pub fn spelling<'a>(&self, interner: &'a Interner) -> &'a str {
        self.kind.punctuation().unwrap_or_else(|| interner.resolve(self.symbol))
    }
}

macro_rules! token_kinds {
    ($($name:ident $text:literal)*) => {
        /// The lexical class of a token.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind {
            /// A name or a keyword.
            Identifier,
            /// A preprocessing number such as `1`, `0x1Fu`, `1.5e-3f` or `1.#INF`; its value is not checked yet.
            /// As in DXC, a swizzle is not part of it: `1.xxx` is `1`, `.`, `xxx`, and `1.0.xx` is `1.0`, `.`, `xx`.
            Number,
            /// A string literal, escapes unprocessed.
            String,
            /// A character literal, escapes unprocessed.
            Character,
            /// A character that starts no token, or a quote that is never closed.
            Unknown,
            /// The end of the input.
            End,
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        impl TokenKind {
            /// The spelling of a punctuation token.
            pub const fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

token_kinds! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Comma "," Semicolon ";" Colon ":" ColonColon "::" Question "?" Dot "." Ellipsis "..." Arrow "->"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" PlusPlus "++" MinusMinus "--"
    Amp "&" Pipe "|" Caret "^" Tilde "~" Bang "!" AmpAmp "&&" PipePipe "||"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
    LessLess "<<" GreaterGreater ">>"
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AmpEqual "&=" PipeEqual "|=" CaretEqual "^=" LessLessEqual "<<=" GreaterGreaterEqual ">>="
    Hash "#" HashHash "##"
}

impl TokenKind {
    /// The operator that this is between two operands, and how tightly it binds.
    pub(crate) fn infix(self) -> Option<(Infix, u8)> {
        let binary = |op, precedence| Some((Infix::Binary(op), precedence));
        match self {
            Self::PipePipe => Some((Infix::Or, 1)),
            Self::AmpAmp => Some((Infix::And, 2)),
            Self::Pipe => binary(BinaryOp::BitOr, 3),
            Self::Caret => binary(BinaryOp::BitXor, 4),
            Self::Amp => binary(BinaryOp::BitAnd, 5),
            Self::EqualEqual => binary(BinaryOp::Equal, 6),
            Self::BangEqual => binary(BinaryOp::NotEqual, 6),
            Self::Less => binary(BinaryOp::Less, 7),
            Self::LessEqual => binary(BinaryOp::LessEqual, 7),
            Self::Greater => binary(BinaryOp::Greater, 7),
            Self::GreaterEqual => binary(BinaryOp::GreaterEqual, 7),
            Self::LessLess => binary(BinaryOp::ShiftLeft, 8),
            Self::GreaterGreater => binary(BinaryOp::ShiftRight, 8),
            Self::Plus => binary(BinaryOp::Add, 9),
            Self::Minus => binary(BinaryOp::Subtract, 9),
            Self::Star => binary(BinaryOp::Multiply, 10),
            Self::Slash => binary(BinaryOp::Divide, 10),
            Self::Percent => binary(BinaryOp::Remainder, 10),
            _ => None,
        }
    }
}

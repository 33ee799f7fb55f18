//! Splits text into lexemes: tokens that are not yet tied to one compile.

mod outline;
mod shared;

use std::borrow::Cow;

pub(crate) use outline::{Outline, SectionKind};

use crate::{TokenFlags, TokenKind};

/// The longest token, in bytes.
pub(crate) const MAX_TOKEN_LENGTH: usize = u16::MAX as usize;

/// A token as a range of its file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub start: u32,
    pub length: u16,
    pub kind: TokenKind,
    pub flags: TokenFlags,
}

impl Lexeme {
    /// The lexeme's characters, with continued lines joined.
    #[inline(always)]
    pub fn spelling(self, text: &str) -> Cow<'_, str> {
        let written = &text[self.start as usize..][..self.length as usize];
        if self.flags.contains(TokenFlags::CONTINUED) { join_lines(written).into() } else { written.into() }
    }
}

#[cold]
fn join_lines(written: &str) -> String {
    let mut joined = String::new();
    let mut rest = written;
    while let Some(at) = rest.find('\\') {
        let skipped = continuation(rest.as_bytes(), at);
        joined.push_str(&rest[..if skipped == 0 { at + 1 } else { at }]);
        rest = &rest[at + skipped.max(1)..];
    }
    joined + rest
}

/// The lexemes of `text` from offset `at` on. They replace the contents of `lexemes`.
pub(crate) fn lex<'a>(text: &str, mut at: usize, lexemes: &'a mut Vec<Lexeme>) -> &'a [Lexeme] {
    let bytes = text.as_bytes();
    lexemes.clear();
    let mut flags = TokenFlags::LINE_START;
    while at < bytes.len() {
        let indent = bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        flags |= if indent > 0 { TokenFlags::SPACE_BEFORE } else { TokenFlags::empty() };
        at += indent;
        let Some(&byte) = bytes.get(at) else { break };
        if let Some((kind, end)) = plain_token(bytes, at) {
            lexemes.push(Lexeme { start: at as u32, length: (end - at) as u16, kind, flags });
            flags = TokenFlags::empty();
            at = end;
            continue;
        }
        let blank_end = match byte {
            0x0B | 0x0C | 0 | 0x1A => Some(at + 1),
            b'\n' | b'\r' => {
                flags |= TokenFlags::LINE_START;
                Some(at + 1)
            }
            b'/' => comment_end(bytes, at),
            b'\\' if continuation(bytes, at) > 0 => {
                at += continuation(bytes, at);
                continue;
            }
            0x80.. => text[at..].chars().next().filter(|&c| is_blank(c)).map(|c| at + c.len_utf8()),
            _ => None,
        };
        if let Some(end) = blank_end {
            at = end;
            flags |= TokenFlags::SPACE_BEFORE;
            continue;
        }
        let (mut kind, mut end) = token(text, at);
        if matches!(kind, TokenKind::String | TokenKind::Character) {
            flags.set(TokenFlags::CONTINUED, bytes[at..end].contains(&b'\\'));
        } else if bytes.get(end) == Some(&b'\\') && kind != TokenKind::Unknown {
            let first_part_end = end;
            (kind, end) = continued_token(text, at, end).unwrap_or((kind, end));
            flags.set(TokenFlags::CONTINUED, end > first_part_end);
        }
        let (kind, length) = match u16::try_from(end - at) {
            Ok(length) => (kind, length),
            Err(_) => (TokenKind::Unknown, text[at..].chars().next().map_or(0, char::len_utf8) as u16),
        };
        lexemes.push(Lexeme { start: at as u32, length, kind, flags });
        flags = TokenFlags::empty();
        at = end;
    }
    lexemes
}

/// The kind and the end of the token at `at`, if it is one of the commonest: a word in ASCII, or a lone punctuator.
#[inline(always)]
fn plain_token(bytes: &[u8], at: usize) -> Option<(TokenKind, usize)> {
    let kind = PLAIN_STARTS[bytes[at] as usize]?;
    if kind != TokenKind::Identifier {
        return Some((kind, at + 1));
    }
    let length = bytes[at..].iter().position(|&byte| !IS_WORD_BYTE[byte as usize])?;
    let may_go_on = matches!(bytes[at + length], b'\\' | 0x80..);
    (!may_go_on && length <= MAX_TOKEN_LENGTH).then_some((kind, at + length))
}

/// The bytes that alone decide the kind of a token.
const PLAIN_STARTS: [Option<TokenKind>; 256] = {
    let mut table = [None; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' => Some(punctuation(&[byte])),
            _ if IS_WORD_BYTE[byte as usize] && !byte.is_ascii_digit() => Some(TokenKind::Identifier),
            _ => None,
        };
        byte += 1;
    }
    table
};

/// White space within a line. Like Clang, this takes in Unicode's spaces, which text pasted from a web page has.
fn is_blank(character: char) -> bool {
    match character {
        '\n' | '\r' => false,
        '\0' | '\x1A' | '\u{180E}' | '\u{FEFF}' => true,
        _ => character.is_whitespace(),
    }
}

/// The length of the backslash and line break at `at`, or zero. Like Clang, allows blanks between them.
fn continuation(bytes: &[u8], at: usize) -> usize {
    let [b'\\', rest @ ..] = &bytes[at..] else { return 0 };
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => blanks + 3,
        [b'\r' | b'\n', ..] => blanks + 2,
        _ => 0,
    }
}

/// Whether the line break that has a byte at `at` follows a backslash.
fn is_continued(bytes: &[u8], at: usize) -> bool {
    let line = if bytes[at] == b'\n' { bytes[..at].strip_suffix(b"\r").unwrap_or(&bytes[..at]) } else { &bytes[..at] };
    line.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')) == Some(&b'\\')
}

/// Where the comment at `at` ends, if one starts there and is closed.
fn comment_end(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = bytes.get(at + 2..)?;
    match bytes[at + 1] {
        b'/' => {
            let mut breaks = memchr::memchr2_iter(b'\n', b'\r', rest).map(|offset| at + 2 + offset);
            Some(breaks.find(|&end| !is_continued(bytes, end)).unwrap_or(bytes.len()))
        }
        b'*' => memchr::memchr_iter(b'/', rest).find(|&end| end > 0 && rest[end - 1] == b'*').map(|end| at + end + 3),
        _ => None,
    }
}

/// Where the string or character literal at `at` ends; `Err` holds the end of the line if it is not closed.
fn quoted_end(bytes: &[u8], mut at: usize) -> Result<usize, usize> {
    let quote = bytes[at];
    at += 1;
    loop {
        match bytes.get(at) {
            None | Some(b'\n' | b'\r') => return Err(at.min(bytes.len())),
            Some(b'\\') => at += continuation(bytes, at).max(2),
            Some(&byte) if byte == quote => return Ok(at + 1),
            Some(_) => at += 1,
        }
    }
}

/// Lexes again a token that a line continuation at `first_part_end` may cut in two.
#[cold]
fn continued_token(text: &str, start: usize, first_part_end: usize) -> Option<(TokenKind, usize)> {
    const LOOKAHEAD: usize = 256;
    let bytes = text.as_bytes();
    let mut joined = text[start..first_part_end].to_owned();
    let mut ends = Vec::new();
    let mut at = first_part_end;
    while at < bytes.len() && ends.len() < LOOKAHEAD {
        match continuation(bytes, at) {
            0 if bytes[at].is_ascii_graphic() => {
                joined.push(char::from(bytes[at]));
                at += 1;
                ends.push(at);
            }
            0 => break,
            length => at += length,
        }
    }
    let (kind, length) = token(&joined, 0);
    Some((kind, ends[length.checked_sub(first_part_end - start + 1)?])).filter(|_| kind != TokenKind::Unknown)
}

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// The kind and the end of the token that starts at `at`.
#[inline(always)]
pub(crate) fn token(text: &str, at: usize) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    match bytes[at..] {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_end(bytes, at)),
        [byte, ..] if IS_WORD_BYTE[byte as usize] => (TokenKind::Identifier, word_end(text, at)),
        [quote @ (b'"' | b'\''), ..] => match quoted_end(bytes, at) {
            Ok(end) => (if quote == b'"' { TokenKind::String } else { TokenKind::Character }, end),
            Err(line_end) => (TokenKind::Unknown, line_end),
        },
        [b'/', b'*', ..] => (TokenKind::Unknown, bytes.len()),
        [0x80..=0xFF, ..] => match word_end(text, at) {
            end if end > at => (TokenKind::Identifier, end),
            _ => (TokenKind::Unknown, at + text[at..].chars().next().map_or(1, char::len_utf8)),
        },
        _ => {
            let kind = punctuation(&bytes[at..]);
            (kind, at + kind.punctuation().map_or(1, str::len))
        }
    }
}

#[inline(always)]
fn word_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        at += bytes[at..].iter().take_while(|&&byte| IS_WORD_BYTE[byte as usize]).count();
        if bytes.get(at).is_none_or(u8::is_ascii) {
            return at;
        }
        match text[at..].chars().next().filter(|letter| letter.is_alphanumeric()) {
            Some(letter) => at += letter.len_utf8(),
            None => return at,
        }
    }
}

/// C's preprocessing number, except that it takes in `#INF` and leaves out a swizzle.
fn number_end(bytes: &[u8], mut at: usize) -> usize {
    let is_hex = matches!(bytes[at..], [b'0', b'x' | b'X', ..]);
    let mut seen_dot = false;
    loop {
        match bytes[at..] {
            [b'.', b'x' | b'r', ..] => return at,
            [b'.', ..] if !seen_dot => seen_dot = true,
            [b'e' | b'E', b'+' | b'-', ..] if !is_hex => at += 1,
            [b'p' | b'P', b'+' | b'-', ..] if is_hex => at += 1,
            [b'#', b'I', ..] if seen_dot => {}
            [byte, ..] if IS_WORD_BYTE[byte as usize] => {}
            _ => return at,
        }
        at += 1;
    }
}

#[inline(always)]
const fn punctuation(bytes: &[u8]) -> TokenKind {
    use TokenKind::*;
    match bytes {
        [b'(', ..] => LeftParen,
        [b')', ..] => RightParen,
        [b'[', ..] => LeftBracket,
        [b']', ..] => RightBracket,
        [b'{', ..] => LeftBrace,
        [b'}', ..] => RightBrace,
        [b',', ..] => Comma,
        [b';', ..] => Semicolon,
        [b'?', ..] => Question,
        [b'~', ..] => Tilde,
        [b':', b':', ..] => ColonColon,
        [b':', ..] => Colon,
        [b'.', b'.', b'.', ..] => Ellipsis,
        [b'.', ..] => Dot,
        [b'+', b'+', ..] => PlusPlus,
        [b'+', b'=', ..] => PlusEqual,
        [b'+', ..] => Plus,
        [b'-', b'-', ..] => MinusMinus,
        [b'-', b'=', ..] => MinusEqual,
        [b'-', b'>', ..] => Arrow,
        [b'-', ..] => Minus,
        [b'*', b'=', ..] => StarEqual,
        [b'*', ..] => Star,
        [b'/', b'=', ..] => SlashEqual,
        [b'/', ..] => Slash,
        [b'%', b'=', ..] => PercentEqual,
        [b'%', ..] => Percent,
        [b'&', b'&', ..] => AmpAmp,
        [b'&', b'=', ..] => AmpEqual,
        [b'&', ..] => Amp,
        [b'|', b'|', ..] => PipePipe,
        [b'|', b'=', ..] => PipeEqual,
        [b'|', ..] => Pipe,
        [b'^', b'=', ..] => CaretEqual,
        [b'^', ..] => Caret,
        [b'!', b'=', ..] => BangEqual,
        [b'!', ..] => Bang,
        [b'=', b'=', ..] => EqualEqual,
        [b'=', ..] => Equal,
        [b'<', b'<', b'=', ..] => LessLessEqual,
        [b'<', b'<', ..] => LessLess,
        [b'<', b'=', ..] => LessEqual,
        [b'<', ..] => Less,
        [b'>', b'>', b'=', ..] => GreaterGreaterEqual,
        [b'>', b'>', ..] => GreaterGreater,
        [b'>', b'=', ..] => GreaterEqual,
        [b'>', ..] => Greater,
        [b'#', b'#', ..] => HashHash,
        [b'#', ..] => Hash,
        _ => Unknown,
    }
}

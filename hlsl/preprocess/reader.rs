//! Turns the sections of files into this compile's tokens.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lexer::Lexeme;
use crate::{Interner, SourceText, Span, Symbol, Token, sym};

#[derive(Default)]
pub(super) struct Reader {
    /// Room for the lexemes of one section.
    lexemes: Vec<Lexeme>,
    /// By the address of a file that is shared with other compiles: the symbol of each of its words, once that is read.
    symbols: FxHashMap<usize, Vec<Option<Symbol>>>,
}

impl Reader {
    /// Adds to `tokens` the part of a section that `choose` picks, and tells how many the whole has. The file's first byte
    /// is at the position `base`.
    #[inline]
    pub fn read(
        &mut self,
        (text, base): (&Arc<SourceText>, u32),
        section: usize,
        choose: impl FnOnce(&[Lexeme]) -> Range<usize>,
        interner: &mut Interner,
        tokens: &mut Vec<Token>,
    ) -> usize {
        let Some(shared) = text.outline().shared() else {
            let lexemes = text.outline().lex(section, text.as_str(), &mut self.lexemes);
            let chosen = lexemes[choose(lexemes)].iter();
            tokens.extend(chosen.map(|&lexeme| token(lexeme, base, symbol(lexeme, text.as_str(), interner))));
            return lexemes.len();
        };
        let symbols = self.symbols.entry(Arc::as_ptr(text).addr()).or_insert_with(|| vec![None; shared.word_count]);
        let (lexemes, words) = shared.section(section);
        let chosen = choose(lexemes);
        tokens.extend(lexemes[chosen.clone()].iter().zip(&words[chosen]).map(|(&lexeme, &word)| {
            token(lexeme, base, *symbols[word as usize].get_or_insert_with(|| symbol(lexeme, text.as_str(), interner)))
        }));
        lexemes.len()
    }

    /// The tokens of a text that is in no file, all placed at `span`.
    pub fn read_text(&mut self, text: &str, span: Span, interner: &mut Interner) -> Vec<Token> {
        let lexemes = crate::lexer::lex(text, 0, &mut self.lexemes).iter();
        lexemes.map(|&lexeme| Token { span, ..token(lexeme, 0, symbol(lexeme, text, interner)) }).collect()
    }
}

#[inline(always)]
fn symbol(lexeme: Lexeme, text: &str, interner: &mut Interner) -> Symbol {
    match lexeme.kind.punctuation() {
        Some(_) => sym::EMPTY,
        None => interner.intern(&lexeme.spelling(text)),
    }
}

#[inline(always)]
fn token(lexeme: Lexeme, base: u32, symbol: Symbol) -> Token {
    let start = base + lexeme.start;
    let span = Span { start, end: start + u32::from(lexeme.length) };
    Token { kind: lexeme.kind, flags: lexeme.flags, symbol, span }
}

//! The lexemes of a file that many compiles read. Its words are numbered, so that a compile interns each only once.

use rustc_hash::FxHashMap;

use super::{Lexeme, Outline};

#[derive(Debug)]
pub(crate) struct Shared {
    lexemes: Vec<Lexeme>,
    /// For each lexeme, a number that those of the same spelling share.
    words: Vec<u32>,
    /// Section `n` has the lexemes `bounds[n]..bounds[n + 1]`.
    bounds: Vec<u32>,
    pub word_count: usize,
}

impl Shared {
    pub(super) fn new(outline: &Outline, text: &str) -> Self {
        let mut lexemes = Vec::new();
        let mut bounds = vec![0];
        let mut scratch = Vec::new();
        for section in 0..outline.sections.len() {
            lexemes.extend_from_slice(outline.lex(section, text, &mut scratch));
            bounds.push(lexemes.len() as u32);
        }
        lexemes.shrink_to_fit();

        let mut numbers = FxHashMap::default();
        let number = |lexeme: &Lexeme| {
            let next = numbers.len() as u32;
            *numbers.entry(lexeme.spelling(text)).or_insert(next)
        };
        let words = lexemes.iter().map(number).collect();
        Self { lexemes, words, bounds, word_count: numbers.len() }
    }

    /// The lexemes of a section, and the numbers of their words.
    pub fn section(&self, section: usize) -> (&[Lexeme], &[u32]) {
        let range = self.bounds[section] as usize..self.bounds[section + 1] as usize;
        (&self.lexemes[range.clone()], &self.words[range])
    }
}

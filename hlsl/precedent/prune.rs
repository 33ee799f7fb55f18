//! Finds the declarations that nothing needs. It goes by names alone, and so keeps all overloads and namesakes.

use std::ops::Range;

use super::Omittable;
use crate::{Interner, Symbol, Token, TokenKind};

/// The tokens of those of `omittable` that no other code mentions, directly or not. Both lists are in order.
pub(super) fn unmentioned(
    tokens: &[Token],
    omittable: &[Omittable],
    names: &Interner,
    entry: Option<&str>,
) -> Vec<Range<u32>> {
    if omittable.is_empty() {
        return Vec::new();
    }
    let mut search = Search {
        tokens,
        omittable,
        names,
        words: vec![Word::Unmentioned(None); names.count()],
        waiting: vec![Waiting::No; omittable.len()],
        needed: Vec::new(),
    };
    entry.into_iter().for_each(|entry| search.mention_text(entry));
    search.read(0..tokens.len() as u32, 0);
    while let Some(index) = search.needed.pop() {
        search.read(omittable[index].tokens.clone(), index + 1);
    }
    let omitted = omittable.iter().zip(search.waiting).filter(|(_, waiting)| *waiting != Waiting::No);
    omitted.map(|(declaration, _)| declaration.tokens.clone()).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Mentioned,
    /// With the last declaration that waits for it.
    Unmentioned(Option<u32>),
}

/// Whether a declaration has been passed over until its name is mentioned.
#[derive(Clone, Copy, PartialEq)]
enum Waiting {
    No,
    /// With the one before it that waits for the same name.
    After(Option<u32>),
}

struct Search<'s> {
    tokens: &'s [Token],
    omittable: &'s [Omittable],
    names: &'s Interner,
    /// By symbol.
    words: Vec<Word>,
    /// One for each of `omittable`.
    waiting: Vec<Waiting>,
    /// The declarations that are still to be read.
    needed: Vec<usize>,
}

impl Search<'_> {
    /// Reads a range of tokens, but for the declarations in it. Those start at the index `next`.
    fn read(&mut self, mut range: Range<u32>, mut next: usize) {
        while let Some(inner) = self.omittable.get(next).filter(|inner| inner.tokens.start < range.end) {
            // A method comes after the struct that holds it, which has been passed over already.
            if inner.tokens.start >= range.start {
                self.mention_all(range.start..inner.tokens.start);
                self.pass_over(next);
                range.start = inner.tokens.end;
            }
            next += 1;
        }
        self.mention_all(range);
    }

    fn pass_over(&mut self, index: usize) {
        let name = self.tokens[self.omittable[index].name as usize].symbol;
        match &mut self.words[name.index()] {
            Word::Mentioned => self.needed.push(index),
            Word::Unmentioned(last) => self.waiting[index] = Waiting::After(last.replace(index as u32)),
        }
    }

    fn mention_all(&mut self, range: Range<u32>) {
        for token in &self.tokens[range.start as usize..range.end as usize] {
            if self.words[token.symbol.index()] == Word::Mentioned {
                continue;
            }
            self.mention(token.symbol);
            // `[patchconstantfunc]` names a function in this way.
            if token.kind == TokenKind::String {
                self.mention_text(self.names[token.symbol].trim_matches('"'));
            }
        }
    }

    fn mention_text(&mut self, text: &str) {
        self.names.get(text).into_iter().for_each(|name| self.mention(name));
    }

    fn mention(&mut self, name: Symbol) {
        let Word::Unmentioned(mut last) = std::mem::replace(&mut self.words[name.index()], Word::Mentioned) else {
            return;
        };
        while let Some(index) = last.map(|index| index as usize)
            && let Waiting::After(earlier) = std::mem::replace(&mut self.waiting[index], Waiting::No)
        {
            self.needed.push(index);
            last = earlier;
        }
    }
}

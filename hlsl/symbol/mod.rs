//! Interned names and literal spellings.

mod names;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

pub use names::sym;

/// A string that an [`Interner`] holds. Symbols are numbered densely from zero, in order of first use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// The symbol's number, for tables that are indexed by name.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The strings of one compile. Those in [`sym`] are always present.
#[derive(Clone, Debug)]
pub struct Interner {
    text: String,
    /// Symbol `n` is `text[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    table: HashTable<Symbol>,
}

impl Interner {
    /// An interner that holds only the predefined symbols.
    pub fn new() -> Self {
        const EXPECTED_SYMBOLS: usize = 3500;
        let mut bounds = Vec::with_capacity(EXPECTED_SYMBOLS);
        bounds.push(0);
        let text = String::with_capacity(EXPECTED_SYMBOLS * 12);
        let mut interner = Self { text, bounds, table: HashTable::with_capacity(EXPECTED_SYMBOLS) };
        for (index, name) in names::PREDEFINED.iter().enumerate() {
            let symbol = interner.intern(name);
            debug_assert_eq!(symbol.index(), index, "`{name}` is predefined twice");
        }
        interner
    }

    /// The symbol for `string`, which is added if it is new.
    pub fn intern(&mut self, string: &str) -> Symbol {
        let hash = FxBuildHasher.hash_one(string.as_bytes());
        let Self { text, bounds, table } = self;
        if let Some(&symbol) = table.find(hash, |&symbol| bytes_of(text, bounds, symbol) == string.as_bytes()) {
            return symbol;
        }
        let symbol = Symbol(bounds.len() as u32 - 1);
        text.push_str(string);
        bounds.push(text.len() as u32);
        table.insert_unique(hash, symbol, |&symbol| FxBuildHasher.hash_one(bytes_of(text, bounds, symbol)));
        symbol
    }

    /// The symbol for `string`, if it has been interned.
    pub fn get(&self, string: &str) -> Option<Symbol> {
        let hash = FxBuildHasher.hash_one(string.as_bytes());
        self.table.find(hash, |&symbol| self.resolve(symbol) == string).copied()
    }

    /// The string that `symbol` stands for.
    pub fn resolve(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize]
    }

    /// How many symbols exist; every [`Symbol::index`] is below it.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }
}

fn bytes_of<'a>(text: &'a str, bounds: &[u32], symbol: Symbol) -> &'a [u8] {
    &text.as_bytes()[bounds[symbol.index()] as usize..bounds[symbol.index() + 1] as usize]
}

impl Default for Interner {
    fn default() -> Self {
        Self::new()
    }
}

impl std::ops::Index<Symbol> for Interner {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        self.resolve(symbol)
    }
}

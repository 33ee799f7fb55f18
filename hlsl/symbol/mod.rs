//! Interned names and literal spellings.

mod names;

use std::hash::BuildHasher;
use std::ops::Range;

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

/// Kept in the table, so that neither growing it nor a near miss reads a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Hash(u32);

impl Hash {
    fn of(string: &str) -> Self {
        Self(FxBuildHasher.hash_one(string.as_bytes()) as u32)
    }

    /// The table takes its buckets from the low bits and its tags from the high ones.
    fn wide(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.0)
    }
}

/// The strings of one compile. Those in [`sym`] are always present.
#[derive(Clone, Debug)]
pub struct Interner {
    text: String,
    /// Symbol `n` is `text[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    table: HashTable<(Hash, Symbol)>,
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
    #[inline]
    pub fn intern(&mut self, string: &str) -> Symbol {
        let hash = Hash::of(string);
        self.find(hash, string).unwrap_or_else(|| self.add(hash, string))
    }

    #[inline(never)]
    fn add(&mut self, hash: Hash, string: &str) -> Symbol {
        let symbol = Symbol(self.count() as u32);
        self.text.push_str(string);
        self.bounds.push(self.text.len() as u32);
        self.table.insert_unique(hash.wide(), (hash, symbol), |(hash, _)| hash.wide());
        symbol
    }

    /// The symbol for `string`, if it has been interned.
    pub fn get(&self, string: &str) -> Option<Symbol> {
        self.find(Hash::of(string), string)
    }

    #[inline(always)]
    fn find(&self, hash: Hash, string: &str) -> Option<Symbol> {
        let is_it = |&(known, symbol): &(Hash, Symbol)| {
            known == hash && self.text.as_bytes()[self.range(symbol)] == *string.as_bytes()
        };
        self.table.find(hash.wide(), is_it).map(|&(_, symbol)| symbol)
    }

    fn range(&self, symbol: Symbol) -> Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }

    /// The string that `symbol` stands for.
    pub fn resolve(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }

    /// The strings of all symbols, in order.
    pub(crate) fn strings(&self) -> impl Iterator<Item = &str> {
        self.bounds.array_windows().map(|&[start, end]| &self.text[start as usize..end as usize])
    }

    /// How many symbols exist; every [`Symbol::index`] is below it.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }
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

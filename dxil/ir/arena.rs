//! Typed indices, and the interning table behind types, constants and metadata.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The id of the item at `index` in its list.
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position in its list, for tables that run beside it.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}

ids! {
    /// A type of the module.
    TypeId,
    /// A constant of the module.
    ConstantId,
    /// A global variable of the module.
    GlobalId,
    /// A function of the module.
    FunctionId,
    /// A metadata string, value or node of the module.
    MetadataId,
    /// A basic block of a function.
    BlockId,
    /// An instruction of a function.
    InstructionId,
}

#[derive(Clone, Debug)]
pub(super) struct Interner<T> {
    pub items: Vec<T>,
    /// The index of each shared item, after a part of its hash. Neither growing it nor a near miss reads an item.
    table: HashTable<(u32, u32)>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Interner { items: Vec::new(), table: HashTable::new() }
    }
}

impl<T: Eq + Hash> Interner<T> {
    pub fn intern(&mut self, item: T) -> u32 {
        // The table takes its buckets from the low bits and its tags from the high ones.
        let wide = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one(&item) as u32;
        let is_it = |&(known, index): &(u32, u32)| known == hash && self.items[index as usize] == item;
        let entry = self.table.entry(wide(hash), is_it, |&(hash, _)| wide(hash)).or_insert_with(|| {
            self.items.push(item);
            (hash, self.items.len() as u32 - 1)
        });
        entry.get().1
    }
}

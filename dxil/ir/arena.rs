//! Typed indices, and the interning table behind types, constants and metadata.

use std::hash::Hash;

use rustc_hash::FxHashMap;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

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
    indices: FxHashMap<T, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Interner { items: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub fn intern(&mut self, item: T) -> u32 {
        *self.indices.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}

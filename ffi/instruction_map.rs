//! A table with an item for each instruction.
//!
//! Instructions that follow one another mostly lie side by side. A hash table would scatter their items, and a walk of
//! a large function would miss the cache at each. Here the items lie as the instructions do.

use rustc_hash::FxHashMap;

use super::Value;

/// No instruction is smaller.
const BYTES_IN_SLOT: usize = 64;
const SLOTS_IN_PAGE: usize = 64;

/// An item that was never set is the default.
#[derive(Default)]
pub struct InstructionMap<T> {
    pages: FxHashMap<usize, Box<[T; SLOTS_IN_PAGE]>>,
}

impl<T: Copy + Default> InstructionMap<T> {
    pub fn get(&self, instruction: Value) -> T {
        let (page, slot) = place_of(instruction);
        self.pages.get(&page).map_or_else(T::default, |items| items[slot])
    }

    pub fn item(&mut self, instruction: Value) -> &mut T {
        let (page, slot) = place_of(instruction);
        &mut self.pages.entry(page).or_insert_with(|| Box::new([T::default(); SLOTS_IN_PAGE]))[slot]
    }
}

fn place_of(instruction: Value) -> (usize, usize) {
    debug_assert!(instruction.is_instruction(), "{instruction} is no instruction");
    let slot = instruction.0.addr() / BYTES_IN_SLOT;
    (slot / SLOTS_IN_PAGE, slot % SLOTS_IN_PAGE)
}

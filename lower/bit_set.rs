//! A sparse set of numbers, whose union costs one step for every 64 of them.

use std::collections::BTreeMap;

/// The words that are not zero, by their index.
#[derive(Debug, Default)]
pub struct BitSet(BTreeMap<u32, u64>);

impl BitSet {
    pub fn insert(&mut self, number: u32) {
        *self.0.entry(number / 64).or_default() |= 1 << (number % 64);
    }

    pub fn insert_all(&mut self, other: &Self) {
        for (&index, &word) in &other.0 {
            *self.0.entry(index).or_default() |= word;
        }
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0.get(&(number / 64)).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|(&index, &word)| {
            let without_lowest = |&rest: &u64| Some(rest & (rest - 1)).filter(|&rest| rest != 0);
            std::iter::successors(Some(word), without_lowest).map(move |rest| index * 64 + rest.trailing_zeros())
        })
    }
}

#[test]
fn a_union_has_the_numbers_of_both() {
    let [mut first, mut second] = [BitSet::default(), BitSet::default()];
    [64, 0, 63].into_iter().for_each(|number| first.insert(number));
    [1000, 63, 65].into_iter().for_each(|number| second.insert(number));
    first.insert_all(&second);
    assert_eq!(Vec::from_iter(first.iter()), [0, 63, 64, 65, 1000]);
    assert!(first.contains(1000) && !first.contains(1) && !first.contains(128));
}

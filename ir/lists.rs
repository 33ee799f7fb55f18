//! A list of numbers for each number, all in one piece of memory.

use std::ops::{Index, Range};

#[derive(Default, PartialEq)]
pub struct Lists {
    items: Vec<usize>,
    /// Where each list ends in `items`.
    ends: Vec<u32>,
}

impl Lists {
    pub fn push(&mut self, list: impl IntoIterator<Item = usize>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        (0..self.ends.len()).map(|list| &self[list])
    }

    pub fn map(&self, convert: impl Fn(usize) -> usize) -> Self {
        Self { items: self.items.iter().copied().map(convert).collect(), ends: self.ends.clone() }
    }

    pub fn sort_each_by_key<K: Ord>(&mut self, key: impl Fn(usize) -> K) {
        for list in 0..self.ends.len() {
            let range = self.range(list);
            self.items[range].sort_unstable_by_key(|&item| key(item));
        }
    }

    /// For each number below `count`, the lists that hold it: in ascending order, and as often as they hold it.
    pub fn inverse(&self, count: usize) -> Self {
        let mut ends = vec![0; count];
        self.items.iter().for_each(|&item| ends[item] += 1);
        // Each list starts empty, where the one before it will end.
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let mut items = vec![0; self.items.len()];
        for (number, list) in self.iter().enumerate() {
            for &item in list {
                items[ends[item] as usize] = number;
                ends[item] += 1;
            }
        }
        Self { items, ends }
    }

    fn range(&self, list: usize) -> Range<usize> {
        list.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[list] as usize
    }
}

impl Index<usize> for Lists {
    type Output = [usize];

    fn index(&self, list: usize) -> &[usize] {
        &self.items[self.range(list)]
    }
}

impl<L: IntoIterator<Item = usize>> FromIterator<L> for Lists {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_keeps_repeats_and_empty_lists() {
        let lists = Lists::from_iter([vec![2, 1, 2], vec![], vec![2, 0]]);
        assert_eq!(Vec::from_iter(lists.inverse(4).iter()), [&[2][..], &[0], &[0, 0, 2], &[]]);
    }
}

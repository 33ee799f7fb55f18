//! The current SSA value of each variable, and the ways out of a construct that carry them.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use crate::ffi::{Block, Value};

/// The values of the variables in scope, innermost last. Copies share them until one is written.
#[derive(Clone, Default)]
pub struct Slots<'a>(Rc<Values<'a>>);

#[derive(Default)]
struct Values<'a> {
    list: Vec<Value<'a>>,
    /// The length with which this copy was made, and the sum of those of all copies that exist.
    copied: usize,
    all_copied: Rc<Cell<usize>>,
}

impl Clone for Values<'_> {
    fn clone(&self) -> Self {
        self.all_copied.set(self.all_copied.get() + self.list.len());
        Self { list: self.list.clone(), copied: self.list.len(), all_copied: self.all_copied.clone() }
    }
}

impl Drop for Values<'_> {
    fn drop(&mut self) {
        self.all_copied.set(self.all_copied.get() - self.copied);
    }
}

impl<'a> Deref for Slots<'a> {
    type Target = Vec<Value<'a>>;

    fn deref(&self) -> &Vec<Value<'a>> {
        &self.0.list
    }
}

impl<'a> DerefMut for Slots<'a> {
    fn deref_mut(&mut self) -> &mut Vec<Value<'a>> {
        &mut Rc::make_mut(&mut self.0).list
    }
}

impl Slots<'_> {
    /// About how many values these slots and those of all waiting edges hold together.
    pub fn kept_values(&self) -> usize {
        self.0.all_copied.get() + self.len()
    }

    /// Whether neither has been written since one was copied from the other.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Ends the variables that were declared since there were `live` slots.
    pub fn release(&mut self, live: usize) {
        if self.len() > live {
            self.truncate(live);
        }
    }
}

pub struct Edge<'a> {
    pub block: Block<'a>,
    pub slots: Slots<'a>,
}

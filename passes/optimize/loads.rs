//! Store-to-load forwarding: what local and groupshared memory is known to hold, during a walk in reverse post-order.
//!
//! A write anywhere earlier in the walk counts, whether or not it is on the way, so nothing is kept for each block.

use rustc_hash::FxHashMap;

use crate::ffi::{Layout, Type, TypeKind, Value};
use crate::ir::graph::Tree;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    /// A whole element of a variable, by its offset. Only its own writes, and those at unknown places, change it.
    Element(Value<'a>, i64),
    Pointer(Value<'a>),
}

struct Known<'a> {
    value: Value<'a>,
    block: usize,
    time: u32,
}

/// When memory was last written.
#[derive(Clone, Copy, Default)]
struct Writes {
    anywhere: u32,
    at_unknown_place: u32,
}

pub struct Loads<'a> {
    layout: Layout<'a>,
    known: FxHashMap<Place<'a>, Known<'a>>,
    variables: FxHashMap<Value<'a>, Writes>,
    /// Of all memory together.
    all: Writes,
}

impl<'a> Loads<'a> {
    pub fn new(layout: Layout<'a>) -> Self {
        Self { layout, known: FxHashMap::default(), variables: FxHashMap::default(), all: Writes::default() }
    }

    /// The place of an access, and its variable if that is known.
    fn place(&self, pointer: Value<'a>, ty: Type<'a>) -> (Place<'a>, Option<Value<'a>>) {
        let address = pointer.address(self.layout);
        let held = address.base.allocated_type();
        let is_element = address.terms.is_empty()
            && held.is_some_and(|held| matches!(held.kind(), TypeKind::Array(element, _) if element == ty))
            && address.offset.checked_rem(self.layout.size_of(ty) as i64) == Some(0);
        let place = if is_element { Place::Element(address.base, address.offset) } else { Place::Pointer(pointer) };
        (place, held.map(|_| address.base))
    }

    fn write(&mut self, variable: Option<Value<'a>>, is_element: bool) {
        self.all.anywhere += 1;
        let now = self.all.anywhere;
        let writes = match variable {
            Some(variable) => self.variables.entry(variable).or_default(),
            None => &mut self.all,
        };
        *writes = Writes { anywhere: now, at_unknown_place: if is_element { writes.at_unknown_place } else { now } };
    }

    /// Any part of the variable behind a pointer may have changed.
    pub fn forget(&mut self, pointer: Value<'a>) {
        let base = pointer.address(self.layout).base;
        self.write(base.allocated_type().map(|_| base), false);
    }

    pub fn forget_all(&mut self) {
        self.write(None, false);
    }

    pub fn store(&mut self, store: Value<'a>, block: usize) {
        let value = store.operand(0);
        let (place, variable) = self.place(store.operand(1), value.ty());
        self.write(variable, matches!(place, Place::Element(..)));
        self.known.insert(place, Known { value, block, time: self.all.anywhere });
    }

    /// The value that a load gives, if it is known. Otherwise the load is that from here on.
    pub fn load(&mut self, load: Value<'a>, block: usize, dominators: &Tree) -> Option<Value<'a>> {
        let (place, variable) = self.place(load.operand(0), load.ty());
        let last_write = variable.map_or(self.all.anywhere, |variable| {
            let writes = self.variables.get(&variable).copied().unwrap_or_default();
            let own = if matches!(place, Place::Element(..)) { writes.at_unknown_place } else { writes.anywhere };
            if variable.is_read_only() { 0 } else { own.max(self.all.at_unknown_place) }
        });
        let holds = |known: &&Known| {
            known.time >= last_write
                && known.value.ty() == load.ty()
                && !known.value.is_undef()
                && dominators.dominates(known.block, block)
        };
        let value = self.known.get(&place).filter(holds).map(|known| known.value);
        if value.is_none() {
            self.known.insert(place, Known { value: load, block, time: self.all.anywhere });
        }
        value
    }
}

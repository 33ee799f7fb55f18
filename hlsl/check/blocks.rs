//! The names that the blocks of functions declare.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::scope::{Binding, Entity, Want};
use crate::Symbol;

/// The names declared in the open blocks of functions, as a stack.
#[derive(Default)]
pub(super) struct Blocks {
    entries: Vec<BlockEntry>,
    /// By symbol: one more than the position of its latest entry, or 0.
    latest: Vec<u32>,
    /// The entries that snapshots see, in order. They outlast their blocks, since a method can be checked much later.
    kept: Vec<Kept>,
    /// Each list is ascending.
    kept_by_name: FxHashMap<Symbol, Vec<KeptId>>,
    /// How many snapshots have been taken.
    clock: u32,
}

struct BlockEntry {
    name: Symbol,
    binding: Binding,
    /// What `latest` held for the name before.
    previous: u32,
    /// Whether a snapshot has been taken of it, which happens once however many follow.
    is_captured: bool,
    kept: Option<KeptId>,
}

/// One function's blocks as they were at some time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Snapshot {
    time: u32,
    /// Entries below this position belong to another function.
    floor: usize,
}

#[derive(Clone, Copy)]
struct KeptId(u32);

crate::id::indexes!(KeptId => Kept);

struct Kept {
    name: Symbol,
    entity: Entity,
    position: usize,
    /// The times of the snapshots that see it.
    lifetime: Range<u32>,
    /// The entry of the same name that it hides.
    hides: Option<KeptId>,
}

impl Kept {
    fn is_in(&self, snapshot: Snapshot) -> bool {
        self.lifetime.contains(&snapshot.time) && self.position >= snapshot.floor
    }
}

impl Blocks {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn truncate(&mut self, length: usize) {
        for entry in self.entries.drain(length..).rev() {
            self.latest[entry.name.index()] = entry.previous;
            if let Some(kept) = entry.kept {
                self.kept[kept].lifetime.end = self.clock;
            }
        }
    }

    pub fn bind(&mut self, name: Symbol, binding: Binding) {
        if name.index() >= self.latest.len() {
            self.latest.resize((name.index() + 1).next_power_of_two(), 0);
        }
        let previous = std::mem::replace(&mut self.latest[name.index()], self.entries.len() as u32 + 1);
        self.entries.push(BlockEntry { name, binding, previous, is_captured: false, kept: None });
    }

    /// The latest declaration of `name` at or above position `floor`.
    pub fn find(&self, name: Symbol, want: Want, floor: usize) -> Option<Binding> {
        let mut position = *self.latest.get(name.index())? as usize;
        while position > floor {
            let entry = &self.entries[position - 1];
            if want == Want::Any || entry.binding.entity.is_type_like() {
                return Some(entry.binding);
            }
            position = entry.previous as usize;
        }
        None
    }

    pub fn above(&self, floor: usize) -> impl Iterator<Item = (Symbol, Binding)> {
        self.entries[floor..].iter().map(|entry| (entry.name, entry.binding))
    }

    /// What the entries above `floor` that no snapshot has seen stand for.
    pub fn uncaptured(&self, floor: usize) -> impl Iterator<Item = Entity> {
        let count = self.entries[floor..].iter().rev().take_while(|entry| !entry.is_captured).count();
        self.entries[self.entries.len() - count..].iter().map(|entry| entry.binding.entity)
    }

    /// Takes a snapshot. `captures` says what each of the [uncaptured](Self::uncaptured) entries is in it, if anything.
    pub fn snapshot(&mut self, floor: usize, captures: Vec<Option<Entity>>) -> Snapshot {
        let snapshot = Snapshot { time: self.clock, floor };
        self.clock += 1;
        for (position, capture) in (self.entries.len() - captures.len()..).zip(captures) {
            self.entries[position].is_captured = true;
            let Some(entity) = capture else { continue };
            let name = self.entries[position].name;
            // An entry of a function further out counts too, since its later snapshots search from this one.
            let hides = self.kept_in(Snapshot { floor: 0, ..snapshot }, name).next();
            let id = KeptId(self.kept.len() as u32);
            self.entries[position].kept = Some(id);
            self.kept_by_name.entry(name).or_default().push(id);
            self.kept.push(Kept { name, entity, position, lifetime: snapshot.time..u32::MAX, hides });
        }
        snapshot
    }

    /// The entries of one name that a snapshot sees, innermost first.
    fn kept_in(&self, snapshot: Snapshot, name: Symbol) -> impl Iterator<Item = KeptId> {
        let named = self.kept_by_name.get(&name).map_or(&[][..], |named| named);
        let begun = named.partition_point(|&id| self.kept[id].lifetime.start <= snapshot.time);
        let chain = std::iter::successors(named[..begun].last().copied(), |&id| self.kept[id].hides);
        chain.filter(move |&id| self.kept[id].is_in(snapshot))
    }

    pub fn find_in(&self, snapshot: Snapshot, name: Symbol, want: Want) -> Option<Entity> {
        let mut entities = self.kept_in(snapshot, name).map(|id| self.kept[id].entity);
        entities.find(|entity| want == Want::Any || entity.is_type_like())
    }

    pub fn names_in(&self, snapshot: Snapshot, want: Want) -> impl Iterator<Item = Symbol> {
        let names = self.kept.iter().filter(move |kept| kept.is_in(snapshot)).map(|kept| kept.name);
        names.filter(move |&name| self.find_in(snapshot, name, want).is_some())
    }
}

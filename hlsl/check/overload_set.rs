//! The functions that share a name.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Checker;
use super::scope::Namespace;
use super::sieve::{self, Demands, Fit, Offer, Sieve};
use super::template::TemplateId;
use crate::ast::Position;
use crate::hir::{ExprId, FunctionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

pub(super) type Overloads = SmallVec<[Overload; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct OverloadId(u32);

crate::id::indexes!(OverloadId => OverloadSet);

/// A set as a name finds it: with the members declared up to `horizon`.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub set: OverloadId,
    pub horizon: Position,
}

/// The most members that are simply all tried.
const FEW: usize = 32;

/// The functions of one name in one scope.
#[derive(Clone, Default)]
pub(super) struct OverloadSet {
    /// Each with the position from which on the scope has it.
    members: SmallVec<[(Overload, Position); 2]>,
    are_members: bool,
    /// Whether finding them turns off argument-dependent lookup, as methods and a block's own declarations do.
    pub hides_associated: bool,
    /// Where a built-in function has the name too.
    pub builtin: Option<Namespace>,
    /// One for each [`Fit`]. Made once there are more than a few members, and brought up to date at each use.
    sieves: [Option<Box<Sieve>>; 2],
    /// The index of each member. Made once another set is merged into this one, and brought up to date each time.
    indices: FxHashMap<Overload, usize>,
    /// The last lookup that found this set and then others.
    last_merge: Option<Box<Merge>>,
}

#[derive(Clone)]
struct Merge {
    /// Each with the number of members that it had.
    sources: Vec<(OverloadId, usize)>,
    result: OverloadId,
}

impl OverloadSet {
    /// An empty set, of a struct's methods if `are_members`.
    pub fn new(are_members: bool, builtin: Option<Namespace>) -> Self {
        Self { are_members, hides_associated: are_members, builtin, ..Self::default() }
    }

    /// What a `using` at `position` declares. It is a copy, since later overloads of one scope must not join the
    /// other's.
    pub fn used_at(&self, position: Position) -> Self {
        let members = self.visible_at(position).map(|overload| (overload, position)).collect();
        Self { members, sieves: Default::default(), indices: FxHashMap::default(), last_merge: None, ..*self }
    }

    pub fn add(&mut self, overload: Overload, position: Position) {
        self.members.push((overload, position));
    }

    /// Adds the members of another set. One that both have is seen from the earlier of its positions.
    fn absorb(&mut self, other: &Self) {
        for index in self.indices.len()..self.members.len() {
            self.indices.insert(self.members[index].0, index);
        }
        for &(overload, position) in &other.members {
            let index = *self.indices.entry(overload).or_insert(self.members.len());
            match self.members.get_mut(index) {
                Some((_, known)) => *known = position.min(*known),
                None => self.add(overload, position),
            }
        }
        self.builtin = self.builtin.or(other.builtin);
    }

    pub fn all(&self) -> impl Iterator<Item = Overload> {
        self.members.iter().map(|&(overload, _)| overload)
    }

    pub fn templates(&self) -> impl Iterator<Item = TemplateId> {
        self.all().filter_map(|overload| if let Overload::Template(id) = overload { Some(id) } else { None })
    }

    /// Those that a name at `position` finds.
    pub fn visible_at(&self, position: Position) -> impl Iterator<Item = Overload> {
        (0..self.members.len()).filter_map(move |index| self.member_at(index, position))
    }

    /// A struct's methods see one another whatever their order.
    fn member_at(&self, index: usize, position: Position) -> Option<Overload> {
        let (overload, declared) = self.members[index];
        (self.are_members || declared <= position).then_some(overload)
    }
}

impl Checker<'_> {
    pub(super) fn add_overload_set(&mut self, set: OverloadSet) -> OverloadId {
        self.overloads.push(set);
        OverloadId(self.overloads.len() as u32 - 1)
    }

    /// A new set with the members of all.
    pub(super) fn merge_overloads(&mut self, first: OverloadId, others: &[OverloadId]) -> OverloadId {
        let mut merged = self.overloads[first].clone();
        others.iter().for_each(|&other| merged.absorb(&self.overloads[other]));
        self.add_overload_set(merged)
    }

    /// As [`Self::merge_overloads`], for a lookup. That changes no set, so the next one may get the same.
    pub(super) fn overloads_together(&mut self, first: OverloadId, others: &[OverloadId]) -> OverloadId {
        let state = |&set: &OverloadId| (set, self.overloads[set].members.len());
        let sources: Vec<_> = [first].iter().chain(others).map(state).collect();
        if let Some(earlier) = self.overloads[first].last_merge.as_ref().filter(|it| it.sources == sources) {
            return earlier.result;
        }
        self.overloads[first].last_merge = None;
        let result = self.merge_overloads(first, others);
        self.overloads[first].last_merge = Some(Box::new(Merge { sources, result }));
        result
    }

    /// Adds to a namespace's own set what a `using` brings in. Says whether `own` is such a set.
    pub(super) fn extend_overloads(&mut self, own: OverloadId, used: OverloadId) -> bool {
        let is_of_namespace = self.context.body.function.is_none() && !self.overloads[own].are_members;
        if is_of_namespace {
            let used = self.overloads[used].clone();
            self.overloads[own].absorb(&used);
        }
        is_of_namespace
    }

    /// Everything that a name has found.
    pub(super) fn all_overloads(&self, seen: &[Seen]) -> Overloads {
        let all = seen.iter().flat_map(|seen| self.overloads[seen.set].visible_at(seen.horizon));
        distinct(all.collect(), seen)
    }

    /// Whether a name has found so many that they are sifted.
    pub(super) fn has_many_overloads(&self, seen: &[Seen]) -> bool {
        seen.iter().any(|seen| self.overloads[seen.set].members.len() > FEW)
    }

    /// As [`Self::all_overloads`], but it may leave out those that `arguments` cannot fit.
    pub(super) fn overloads_for(&mut self, seen: &[Seen], arguments: &[ExprId], fit: Fit) -> Overloads {
        let offers = |checker: &Self| {
            arguments.iter().map(|&argument| checker.offer_for_fit(checker.type_of(argument), fit)).collect()
        };
        let sifted = seen.iter().flat_map(|&seen| self.sift(seen, fit, offers));
        distinct(sifted.collect(), seen)
    }

    /// The members of a set that a declaration may repeat, given what its parameters demand.
    pub(super) fn overloads_like(&mut self, set: OverloadId, demands: impl FnOnce(&Self) -> Demands) -> Overloads {
        self.sift(Seen { set, horizon: Position::END }, Fit::Exact, |checker| sieve::same_as(&demands(checker)))
    }

    fn sift(&mut self, Seen { set, horizon }: Seen, fit: Fit, offers: impl FnOnce(&Self) -> Vec<Offer>) -> Overloads {
        if self.overloads[set].members.len() <= FEW {
            return self.overloads[set].visible_at(horizon).collect();
        }
        let mut sieve = self.overloads[set].sieves[fit as usize].take().unwrap_or_default();
        for &(overload, _) in &self.overloads[set].members[sieve.count()..] {
            sieve.push(&self.demands_of(overload, fit));
        }
        let candidates = sieve.candidates(&offers(self));
        self.overloads[set].sieves[fit as usize] = Some(sieve);
        candidates.into_iter().filter_map(|index| self.overloads[set].member_at(index as usize, horizon)).collect()
    }

    fn demands_of(&self, overload: Overload, fit: Fit) -> Demands {
        match overload {
            Overload::Function(function) => self.demands_for_fit(&self.program[function], fit),
            Overload::Template(template) => {
                let form = self.template(template).form.as_ref();
                form.map(|form| self.demands_of_form(&form.term)).unwrap_or_default()
            }
        }
    }
}

/// Several sets can have one function, through `using`.
fn distinct(mut overloads: Overloads, from: &[Seen]) -> Overloads {
    if from.len() > 1 {
        let mut known = FxHashSet::default();
        overloads.retain(|overload| known.insert(*overload));
    }
    overloads
}

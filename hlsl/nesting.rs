//! Which scopes a name is looked for in, and in what order. The parser and the checker must agree on this.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::Symbol;
use crate::ast::Position;

/// A scope that outlasts a block, such as a namespace or a struct.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(pub u32);

pub(crate) type ScopeList = SmallVec<[ScopeId; 4]>;

/// A scope whose members count as a struct's own: a base, or an unnamed member.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub scope: ScopeId,
    /// Whether it is a base that depends on a template's parameter.
    pub is_dependent: bool,
}

/// How a name is written. Only a qualified one, or one after a `.`, finds the members of a dependent base.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lookup {
    Qualified,
    Unqualified,
}

#[derive(Default)]
struct Node {
    parent: Option<ScopeId>,
    is_namespace: bool,
    parts: SmallVec<[Part; 2]>,
    /// The namespaces that its `using namespace` directives nominate, with where each directive stands.
    directives: Vec<(ScopeId, Position)>,
    /// The other way: the namespaces whose directives nominate it.
    nominators: Vec<(ScopeId, Position)>,
    /// Whether any directive does, even in a block.
    is_nominated: bool,
}

crate::id::indexes!(ScopeId => Node);

/// How scopes enclose, inherit and nominate one another.
#[derive(Default)]
pub(crate) struct Nesting {
    nodes: Vec<Node>,
    /// Where a scope first nominates a namespace.
    directives: FxHashMap<(ScopeId, ScopeId), Position>,
    /// The namespaces that declare a name, of those that a directive can nominate.
    homes: FxHashMap<Symbol, ScopeList>,
    /// Those that may turn out to have any name.
    open_ended: ScopeList,
}

impl Nesting {
    pub fn add(&mut self, parent: Option<ScopeId>, is_namespace: bool) -> ScopeId {
        self.nodes.push(Node { parent, is_namespace, ..Node::default() });
        ScopeId(self.nodes.len() as u32 - 1)
    }

    fn node(&self, scope: ScopeId) -> &Node {
        &self.nodes[scope]
    }

    pub fn parent(&self, scope: ScopeId) -> Option<ScopeId> {
        self.node(scope).parent
    }

    pub fn set_parent(&mut self, scope: ScopeId, parent: ScopeId) {
        self.nodes[scope].parent = Some(parent);
    }

    pub fn is_namespace(&self, scope: ScopeId) -> bool {
        self.node(scope).is_namespace
    }

    /// Adds a part, which hides those that were added before.
    pub fn add_part(&mut self, scope: ScopeId, part: Part) {
        self.nodes[scope].parts.insert(0, part);
    }

    /// Notes that a namespace other than the file's has come to declare `name`.
    pub fn add_member(&mut self, namespace: ScopeId, name: Symbol) {
        self.homes.entry(name).or_default().push(namespace);
    }

    /// Notes that a namespace gets its members only when they are looked for.
    pub fn leave_open(&mut self, namespace: ScopeId) {
        self.open_ended.push(namespace);
    }

    /// `using namespace`
    pub fn nominate(&mut self, scope: ScopeId, namespace: ScopeId, position: Position) {
        let Entry::Vacant(first) = self.directives.entry((scope, namespace)) else { return };
        first.insert(position);
        self.nodes[scope].directives.push((namespace, position));
        self.nodes[namespace].is_nominated = true;
        if self.is_namespace(scope) {
            self.nodes[namespace].nominators.push((scope, position));
        }
    }

    /// Whether any directive so far names `namespace`.
    pub fn is_nominated(&self, namespace: ScopeId) -> bool {
        self.node(namespace).is_nominated
    }

    /// Whether the directives before `position` lead from `scope` to `namespace`. It follows them backwards.
    pub fn nominates(&self, scope: ScopeId, namespace: ScopeId, position: Position) -> bool {
        let mut seen = FxHashSet::default();
        let mut open: ScopeList = smallvec![namespace];
        while let Some(current) = open.pop() {
            if current == scope {
                continue;
            }
            if self.directives.get(&(scope, current)).is_some_and(|&declared| declared <= position) {
                return true;
            }
            let earlier = self.node(current).nominators.iter().filter(|&&(_, declared)| declared <= position);
            open.extend(earlier.map(|&(nominator, _)| nominator).filter(|&nominator| seen.insert(nominator)));
        }
        false
    }

    /// `scope` and those around it, innermost first.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.parent(scope))
    }

    /// The first answer that `find` gives for `scope` or one of its parts, nearest first.
    pub fn find_member<T>(
        &self,
        scope: ScopeId,
        lookup: Lookup,
        mut find: impl FnMut(ScopeId) -> Option<T>,
    ) -> Option<T> {
        /// A search through fewer scopes than this does not pay for remembering them.
        const FEW: usize = 8;
        let mut scopes: ScopeList = smallvec![scope];
        // The parser takes a template and its specializations for one scope, so its bases can form a cycle.
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&scope) = scopes.get(next) {
            if let found @ Some(_) = find(scope) {
                return found;
            }
            // The bases of a base are searched whatever they depend on, since that base is a known type.
            let skips_dependent = next == 0 && lookup == Lookup::Unqualified;
            for part in &self.node(scope).parts {
                let is_skipped = part.is_dependent && skips_dependent;
                if !is_skipped && (scopes.len() < FEW || seen.insert(part.scope)) {
                    scopes.push(part.scope);
                }
            }
            next += 1;
        }
        None
    }

    /// Every scope whose members can follow `scope::`.
    pub fn searched(&self, scope: ScopeId) -> ScopeList {
        let mut scopes = self.nominated(scope, Position::END, |_| false);
        self.find_member(scope, Lookup::Qualified, |part| {
            scopes.push(part);
            None::<()>
        });
        scopes
    }

    /// As [`Self::nominated`], but it may leave out those that do not declare `name`. Only those that do may be an end.
    pub fn nominated_for(
        &self,
        scope: ScopeId,
        name: Symbol,
        position: Position,
        is_end: impl Fn(ScopeId) -> bool,
    ) -> ScopeList {
        // Few namespaces have any one name, however many directives there are.
        let homes = self.homes.get(&name).map_or(&[][..], |homes| homes);
        if homes.len() <= self.node(scope).directives.len() {
            let possible = homes.iter().chain(&self.open_ended).copied();
            let found: ScopeList = possible.filter(|&home| self.nominates(scope, home, position)).collect();
            // Among several, the order of the directives counts.
            if found.len() < 2 {
                return found;
            }
        }
        self.nominated(scope, position, is_end)
    }

    /// The namespaces that `scope` nominates before `position`, and those that they nominate in turn. The directives
    /// of a namespace for which `is_end` holds are not followed.
    fn nominated(&self, scope: ScopeId, position: Position, is_end: impl Fn(ScopeId) -> bool) -> ScopeList {
        let mut found = ScopeList::new();
        let mut seen = FxHashSet::default();
        let mut open: ScopeList = smallvec![scope];
        while let Some(current) = open.pop() {
            for &(namespace, declared) in &self.node(current).directives {
                if declared <= position && namespace != scope && seen.insert(namespace) {
                    found.push(namespace);
                    open.extend(Some(namespace).filter(|&namespace| !is_end(namespace)));
                }
            }
        }
        found
    }
}

/// The steps of an unqualified lookup, from the innermost scope outwards. The first that has the name ends it.
pub(crate) struct Levels {
    next: Option<ScopeId>,
    name: Symbol,
    position: Position,
    /// The namespaces that the scopes so far nominate, and whose level is yet to come.
    waiting: ScopeList,
}

impl Levels {
    pub fn new(innermost: ScopeId, name: Symbol, position: Position) -> Self {
        Self { next: Some(innermost), name, position, waiting: ScopeList::new() }
    }

    /// The next scope, and the namespaces whose members count as declared in it.
    ///
    /// As in C++, what `using namespace` brings in appears in the nearest namespace around both the directive and
    /// the nominated namespace, so the scopes on the way there hide it.
    #[inline(always)]
    pub fn next(&mut self, nesting: &Nesting) -> Option<(ScopeId, ScopeList)> {
        let scope = self.next?;
        let node = nesting.node(scope);
        self.next = node.parent;
        let is_plain = node.directives.is_empty() && self.waiting.is_empty();
        Some((scope, if is_plain { ScopeList::new() } else { self.joined(nesting, scope) }))
    }

    fn joined(&mut self, nesting: &Nesting, scope: ScopeId) -> ScopeList {
        let node = nesting.node(scope);
        if !node.directives.is_empty() {
            self.waiting.extend(nesting.nominated_for(scope, self.name, self.position, |_| false));
        }
        let mut joined = ScopeList::new();
        if node.is_namespace {
            self.waiting.retain(|&mut namespace| {
                let is_inside = nesting.chain(namespace).any(|outer| outer == scope);
                joined.extend(is_inside.then_some(namespace));
                !is_inside
            });
        }
        joined
    }
}

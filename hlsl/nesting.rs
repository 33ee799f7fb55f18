//! Which scopes a name is looked for in, and in what order. The parser and the checker must agree on this.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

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

struct Node {
    parent: Option<ScopeId>,
    is_namespace: bool,
    parts: SmallVec<[Part; 2]>,
    /// The namespaces that its `using namespace` directives nominate, with where each directive stands.
    directives: Vec<(ScopeId, Position)>,
}

crate::id::indexes!(ScopeId => Node);

/// How scopes enclose, inherit and nominate one another.
#[derive(Default)]
pub(crate) struct Nesting {
    nodes: Vec<Node>,
}

impl Nesting {
    pub fn add(&mut self, parent: Option<ScopeId>, is_namespace: bool) -> ScopeId {
        self.nodes.push(Node { parent, is_namespace, parts: SmallVec::new(), directives: Vec::new() });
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

    /// `using namespace`
    pub fn nominate(&mut self, scope: ScopeId, namespace: ScopeId, position: Position) {
        let directives = &mut self.nodes[scope].directives;
        if directives.iter().all(|&(known, _)| known != namespace) {
            directives.push((namespace, position));
        }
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

    /// The namespaces that `scope` nominates before `position`, and those that they nominate in turn. The directives
    /// of a namespace for which `is_end` holds are not followed.
    pub fn nominated(&self, scope: ScopeId, position: Position, is_end: impl Fn(ScopeId) -> bool) -> ScopeList {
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
    position: Position,
    /// The namespaces that the scopes so far nominate, and whose level is yet to come.
    waiting: ScopeList,
}

impl Levels {
    pub fn new(innermost: ScopeId, position: Position) -> Self {
        Self { next: Some(innermost), position, waiting: ScopeList::new() }
    }

    /// The next scope, and the namespaces whose members count as declared in it.
    ///
    /// As in C++, what `using namespace` brings in appears in the nearest namespace around both the directive and
    /// the nominated namespace, so the scopes on the way there hide it.
    #[inline]
    pub fn next(&mut self, nesting: &Nesting) -> Option<(ScopeId, ScopeList)> {
        let scope = self.next?;
        let node = nesting.node(scope);
        self.next = node.parent;
        if !node.directives.is_empty() {
            self.waiting.extend(nesting.nominated(scope, self.position, |_| false));
        }
        let mut joined = ScopeList::new();
        if node.is_namespace {
            self.waiting.retain(|&mut namespace| {
                let is_inside = nesting.chain(namespace).any(|outer| outer == scope);
                joined.extend(is_inside.then_some(namespace));
                !is_inside
            });
        }
        Some((scope, joined))
    }
}

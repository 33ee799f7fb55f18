//! C++'s rules for finding a name, over the declarations that have been seen so far.

use std::collections::BTreeSet;

use super::{Base, Id, Name};

pub type ScopeId = usize;

pub const GLOBAL: ScopeId = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entity {
    Namespace(ScopeId),
    /// A variable or a type.
    Value(Id),
    Function {
        id: Id,
        parameter: Base,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Namespace,
    Struct,
    Block,
}

pub struct Scope {
    pub kind: Kind,
    pub parent: Option<ScopeId>,
    /// Also those of `using` declarations.
    pub members: Vec<(Name, Entity)>,
    /// The namespaces of its `using` directives.
    pub nominated: Vec<ScopeId>,
    pub base: Option<ScopeId>,
    /// Whether the base is the template's parameter.
    pub is_base_dependent: bool,
}

pub struct Scopes(pub Vec<Scope>);

impl Scopes {
    pub fn add(&mut self, kind: Kind, parent: Option<ScopeId>) -> ScopeId {
        self.0.push(Scope { kind, parent, members: vec![], nominated: vec![], base: None, is_base_dependent: false });
        self.0.len() - 1
    }

    /// A scope and those around it, innermost first.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.0[scope].parent)
    }

    pub fn own(&self, scope: ScopeId, name: Name) -> Vec<Entity> {
        self.0[scope].members.iter().filter(|member| member.0 == name).map(|member| member.1).collect()
    }

    /// What a plain name finds, and the kind of scope where the search ends.
    ///
    /// The members of a nominated namespace count as those of the nearest namespace around both it and the directive.
    pub fn unqualified(&self, from: ScopeId, name: Name) -> (Vec<Entity>, Kind) {
        // Each nominated namespace, after the scope in which its members appear.
        let mut appearing = Vec::new();
        for scope in self.chain(from) {
            for nominated in self.nominated_transitively(scope) {
                let encloses = |outer: &ScopeId| self.chain(nominated).any(|it| it == *outer);
                appearing.extend(self.chain(scope).find(encloses).map(|common| (common, nominated)));
            }
            let mut found = self.member(scope, name, false);
            for &(_, nominated) in appearing.iter().filter(|&&(common, _)| common == scope) {
                merge(&mut found, self.own(nominated, name));
            }
            if !found.is_empty() {
                return (found, self.0[scope].kind);
            }
        }
        (Vec::new(), Kind::Namespace)
    }

    fn nominated_transitively(&self, scope: ScopeId) -> BTreeSet<ScopeId> {
        let mut all = BTreeSet::new();
        let mut pending = self.0[scope].nominated.clone();
        while let Some(next) = pending.pop() {
            if all.insert(next) {
                pending.extend(&self.0[next].nominated);
            }
        }
        all
    }

    /// What a scope declares, or else its bases. Only an instance sees a dependent base.
    fn member(&self, scope: ScopeId, name: Name, is_instance: bool) -> Vec<Entity> {
        let own = self.own(scope, name);
        match self.0[scope].base {
            Some(base) if own.is_empty() && (is_instance || !self.0[scope].is_base_dependent) => {
                self.member(base, name, true)
            }
            _ => own,
        }
    }

    /// What `scope::name` finds. A directive counts only where its namespace has no such member.
    pub fn qualified(&self, scope: ScopeId, name: Name) -> Vec<Entity> {
        let mut found = Vec::new();
        let mut visited = BTreeSet::new();
        let mut pending = vec![scope];
        while let Some(next) = pending.pop() {
            let members = self.member(next, name, true);
            if members.is_empty() && visited.insert(next) {
                pending.extend(&self.0[next].nominated);
            }
            merge(&mut found, members);
        }
        found
    }
}

/// Adds the entities that are new: one that is found twice is no ambiguity.
pub fn merge(found: &mut Vec<Entity>, more: Vec<Entity>) {
    for entity in more {
        if !found.contains(&entity) {
            found.push(entity);
        }
    }
}

//! The little that the grammar must know of declared names: `a<b>(c)` and `(a)-b` parse by what `a` is.

use rustc_hash::FxHashMap;

use crate::ast::Position;
use crate::nesting::{Levels, Lookup, Nesting, Part, ScopeId};
use crate::predeclared::{self, Predeclared};
use crate::{Interner, Symbol, sym};

pub(super) const FILE: ScopeId = ScopeId(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// Undeclared, declared further down in its struct, or a member of a template parameter.
    Unknown,
    Value,
    FunctionTemplate,
    /// With the scope of its members, if that is known.
    Type(Option<ScopeId>),
    TypeTemplate(Option<ScopeId>),
    Namespace(ScopeId),
}

impl Meaning {
    pub(super) fn is_type(self) -> bool {
        matches!(self, Self::Type(_) | Self::TypeTemplate(_))
    }

    pub(super) fn is_template(self) -> bool {
        matches!(self, Self::FunctionTemplate | Self::TypeTemplate(_))
    }

    pub(super) fn scope(self) -> Option<ScopeId> {
        match self {
            Self::Type(scope) | Self::TypeTemplate(scope) => scope,
            Self::Namespace(scope) => Some(scope),
            _ => None,
        }
    }
}

/// A name of a block, or a template's parameter.
#[derive(Clone, Copy)]
struct Local {
    meaning: Meaning,
    /// The scope that was open when it was declared.
    scope: ScopeId,
    is_template_parameter: bool,
}

#[derive(Clone, Copy, Default)]
struct Word {
    local: Option<Local>,
    /// What the name means in the file's scope; `None` until first asked.
    global: Option<Meaning>,
    /// Whether any other scope declares it. Most names need no search.
    is_member: bool,
    /// Whether any scope declares a template of this name.
    names_template: bool,
}

/// The declared names.
pub(super) struct Names {
    /// By symbol.
    words: Vec<Word>,
    /// What each open local name hides.
    hidden: Vec<(Symbol, Option<Local>)>,
    nesting: Nesting,
    members: FxHashMap<(ScopeId, Symbol), Meaning>,
    current: ScopeId,
    /// Whether declarations are local, and not members of `current`.
    is_in_block: bool,
    /// Whether `current` holds the `using namespace` directives of the innermost block.
    has_directives: bool,
}

/// What [`Names::leave`] returns to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    hidden: usize,
    current: ScopeId,
    is_in_block: bool,
    has_directives: bool,
}

impl Names {
    pub(super) fn new(symbols: usize) -> Self {
        let mut nesting = Nesting::default();
        Self {
            words: vec![Word::default(); symbols],
            hidden: Vec::new(),
            current: nesting.add(None, true),
            nesting,
            members: FxHashMap::default(),
            is_in_block: false,
            has_directives: false,
        }
    }

    fn word(&mut self, name: Symbol) -> &mut Word {
        if name.index() >= self.words.len() {
            self.words.resize(name.index() + 1, Word::default());
        }
        &mut self.words[name.index()]
    }

    pub(super) fn new_namespace(&mut self) -> ScopeId {
        self.nesting.add(Some(self.current), true)
    }

    pub(super) fn new_record(&mut self) -> ScopeId {
        self.nesting.add(Some(self.current), false)
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            hidden: self.hidden.len(),
            current: self.current,
            is_in_block: self.is_in_block,
            has_directives: self.has_directives,
        }
    }

    /// Enters a namespace or a record.
    pub(super) fn enter(&mut self, scope: ScopeId) -> Mark {
        let mark = self.mark();
        self.current = scope;
        self.is_in_block = false;
        self.has_directives = false;
        mark
    }

    /// Enters a block. That of a member defined outside its `owner` sees the other members.
    pub(super) fn enter_block(&mut self, owner: Option<ScopeId>) -> Mark {
        let mark = self.enter(owner.unwrap_or(self.current));
        self.is_in_block = true;
        mark
    }

    pub(super) fn leave(&mut self, mark: Mark) {
        for (name, local) in self.hidden.drain(mark.hidden..).rev() {
            self.words[name.index()].local = local;
        }
        self.current = mark.current;
        self.is_in_block = mark.is_in_block;
        self.has_directives = mark.has_directives;
    }

    /// `using namespace`
    pub(super) fn nominate(&mut self, namespace: ScopeId) {
        if self.is_in_block && !self.has_directives {
            self.has_directives = true;
            self.current = self.nesting.add(Some(self.current), false);
        }
        self.nesting.nominate(self.current, namespace, Position::START);
    }

    /// Gives the current record a base.
    pub(super) fn inherit(&mut self, base: Part) {
        self.nesting.add_part(self.current, base);
    }

    /// Makes a name visible until the next [`Self::leave`], without adding it to the current scope.
    pub(super) fn show(&mut self, name: Symbol, meaning: Meaning) {
        self.push_local(name, Local { meaning, scope: self.current, is_template_parameter: false });
    }

    pub(super) fn show_template_parameter(&mut self, name: Symbol, meaning: Meaning) {
        self.push_local(name, Local { meaning, scope: self.current, is_template_parameter: true });
    }

    fn push_local(&mut self, name: Symbol, local: Local) {
        let before = self.word(name).local.replace(local);
        self.hidden.push((name, before));
    }

    pub(super) fn declare(&mut self, name: Symbol, meaning: Meaning) {
        if name == sym::EMPTY {
            return;
        }
        self.word(name).names_template |= meaning.is_template();
        if self.is_in_block {
            return self.show(name, meaning);
        }
        let is_new = self.members.insert((self.current, name), meaning).is_none();
        if self.current == FILE {
            self.word(name).global = Some(meaning);
            return;
        }
        self.word(name).is_member = true;
        if is_new && self.nesting.is_namespace(self.current) {
            self.nesting.add_member(self.current, name);
        }
    }

    /// What the current namespace or record itself declares `name` to be.
    pub(super) fn declared_here(&self, name: Symbol) -> Option<Meaning> {
        self.declared_in(self.current, name).filter(|_| !self.is_in_block)
    }

    fn declared_in(&self, scope: ScopeId, name: Symbol) -> Option<Meaning> {
        self.members.get(&(scope, name)).copied()
    }

    /// What any of these namespaces declares. Of overloads a template counts, so that it can be given arguments.
    fn declared_in_any(&self, scopes: impl Iterator<Item = ScopeId>, name: Symbol) -> Option<Meaning> {
        scopes.filter_map(|scope| self.declared_in(scope, name)).min_by_key(|meaning| !meaning.is_template())
    }

    pub(super) fn is_template_parameter(&mut self, name: Symbol) -> bool {
        self.word(name).local.is_some_and(|local| local.is_template_parameter)
    }

    /// Whether any scope declares a template of this name.
    pub(super) fn names_template(&mut self, name: Symbol) -> bool {
        self.word(name).names_template
    }

    /// What an unqualified name means where the parser stands.
    #[inline]
    pub(super) fn lookup(&mut self, name: Symbol, interner: &Interner) -> Meaning {
        let word = *self.word(name);
        let found = if word.is_member { self.search(name, word.local) } else { word.local.map(|it| it.meaning) };
        found.unwrap_or_else(|| *self.word(name).global.get_or_insert_with(|| built_in(&interner[name])))
    }

    fn search(&self, name: Symbol, local: Option<Local>) -> Option<Meaning> {
        let mut levels = Levels::new(self.current, name, Position::END);
        while let Some((scope, joined)) = levels.next(&self.nesting) {
            let is_namespace = self.nesting.is_namespace(scope);
            let found = match local {
                // Only a member of a struct that was opened later hides a local name.
                Some(local) if is_namespace || local.scope == scope => Some(local.meaning),
                _ if is_namespace => self.declared_in_any([scope].into_iter().chain(joined), name),
                _ => self.nesting.find_member(scope, Lookup::Unqualified, |part| self.declared_in(part, name)),
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// What `name` means after `qualifier::`.
    pub(super) fn member(&self, qualifier: Meaning, name: Symbol, interner: &Interner) -> Meaning {
        let declared = qualifier.scope().and_then(|scope| {
            let declares = |namespace| self.declared_in(namespace, name).is_some();
            self.nesting.find_member(scope, Lookup::Qualified, |part| self.declared_in(part, name)).or_else(|| {
                self.declared_in_any(self.nesting.nominated_for(scope, name, Position::END, declares).into_iter(), name)
            })
        });
        declared.unwrap_or_else(|| built_in(&interner[name]))
    }
}

/// Built-in types count as types in every namespace; the checker knows where they really are.
fn built_in(name: &str) -> Meaning {
    match predeclared::find_type(name) {
        Some(Predeclared::Void | Predeclared::String | Predeclared::Numeric { .. }) => Meaning::Type(None),
        Some(_) => Meaning::TypeTemplate(None),
        None => Meaning::Unknown,
    }
}

//! What names stand for, and the tables that hold them.

use rustc_hash::FxHashMap;

use super::blocks::Snapshot;
use super::overload_set::OverloadId;
use super::specifier::Declared;
use super::template::TemplateId;
use crate::ast::{Ident, Position};
use crate::builtins::{ObjectKind, Receiver};
use crate::hir::{GlobalId, Literal, LocalId};
pub(super) use crate::nesting::ScopeId;
use crate::nesting::{Lookup, Nesting};
use crate::predeclared::Predeclared;
use crate::types::{Path, PathSegment, StructId, Type, TypeId};
use crate::{Interner, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entity {
    /// Nothing can be said of its uses: its declaration was reported, or it depends on a parameter of the template
    /// whose definition is being checked.
    Error,
    /// A value of which the definition of a template knows only the type.
    Unknown(TypeId),
    Local(LocalId),
    Global(GlobalId),
    /// An enumerator, a template's value parameter or a built-in constant.
    Constant(TypeId, Literal),
    /// A field by its index, or with `bits` one of the bit-fields in it.
    Field {
        owner: StructId,
        field: u32,
        bits: Option<u32>,
    },
    Functions(OverloadId),
    Intrinsic(Namespace),
    /// A static method of a built-in object.
    StaticMethod(TypeId),
    Heap(ObjectKind),
    Type(Declared),
    /// `vector`, `matrix` or an object type, before its arguments.
    BuiltinTemplate(Predeclared),
    /// A class, alias or variable template.
    Template(TemplateId),
    Namespace(ScopeId),
}

impl Entity {
    /// Whether the name can stand for a type or before `::`.
    pub fn is_type_like(self) -> bool {
        matches!(self, Self::Error | Self::Type(_) | Self::BuiltinTemplate(_) | Self::Template(_) | Self::Namespace(_))
    }
}

/// A namespace that has built-in functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Global,
    Dx,
}

impl Namespace {
    pub fn receiver(self) -> Receiver {
        match self {
            Self::Global => Receiver::Global,
            Self::Dx => Receiver::Dx,
        }
    }
}

/// What a lookup is after. A variable does not hide a type where only a type can stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Any,
    Type,
}

impl ScopeId {
    pub const FILE: Self = Self(0);
    /// The built-in names that have been looked up. It encloses the file.
    pub const BUILTIN: Self = Self(1);
    pub const DX: Self = Self(2);
    pub const STD: Self = Self(3);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Namespace,
    Record(StructId),
    Enum,
    /// The parameters of a template instance.
    Parameters,
    /// A class as the definition of its template has it.
    Generic,
    /// What holds an instance of a variable template.
    Instance,
    /// What holds a `using namespace` of a block, or a struct's own name.
    Block,
    /// What a function declares, as seen from a struct in it. Its names are kept with the blocks.
    Snapshot(Snapshot),
}

pub(super) struct Scope {
    pub kind: ScopeKind,
    /// What it adds to the path of its members.
    pub segment: Option<PathSegment>,
    /// What it declares, in order.
    pub names: Vec<Symbol>,
}

crate::id::indexes!(ScopeId => Scope);

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub entity: Entity,
    pub span: Span,
    /// From where on it can be found.
    pub position: Position,
}

impl Binding {
    pub fn new(name: Ident, entity: Entity) -> Self {
        Self { entity, span: name.span, position: name.position }
    }

    pub fn built_in(entity: Entity) -> Self {
        Self { entity, span: Span::default(), position: Position::START }
    }
}

/// The scopes that last: namespaces, structs, enums and template parameters.
#[derive(Default)]
pub(super) struct Scopes {
    pub nesting: Nesting,
    list: Vec<Scope>,
    members: FxHashMap<(ScopeId, Symbol), Binding>,
    /// Structs and enums whose name a variable or function of the same scope also has.
    hidden_types: FxHashMap<(ScopeId, Symbol), Binding>,
    /// By symbol: whether any scope but a namespace declares it. Most names need no search through bases.
    is_member: Vec<bool>,
}

impl Scopes {
    pub fn new(names: &mut Interner) -> Self {
        let mut scopes = Self::default();
        scopes.add(ScopeKind::Namespace, Some(ScopeId::BUILTIN), None);
        scopes.add(ScopeKind::Namespace, None, None);
        for name in ["dx", "std"].map(|name| names.intern(name)) {
            let segment = PathSegment { name: Some(name), template_arguments: Vec::new() };
            let scope = scopes.add(ScopeKind::Namespace, Some(ScopeId::FILE), Some(segment));
            scopes.nesting.leave_open(scope);
            scopes.bind(ScopeId::BUILTIN, name, Binding::built_in(Entity::Namespace(scope)));
        }
        scopes
    }

    pub fn add(&mut self, kind: ScopeKind, parent: Option<ScopeId>, segment: Option<PathSegment>) -> ScopeId {
        self.list.push(Scope { kind, segment, names: Vec::new() });
        self.nesting.add(parent, kind == ScopeKind::Namespace)
    }

    pub fn get(&self, scope: ScopeId) -> &Scope {
        &self.list[scope]
    }

    /// The struct whose members a scope holds.
    pub fn record(&self, scope: ScopeId) -> Option<StructId> {
        if let ScopeKind::Record(id) = self.get(scope).kind { Some(id) } else { None }
    }

    /// The scope that a declaration in `scope` joins: the nearest that is not a template's parameters.
    pub fn owner(&self, scope: ScopeId) -> ScopeId {
        self.nesting.chain(scope).find(|&scope| self.get(scope).kind != ScopeKind::Parameters).unwrap_or_default()
    }

    /// The nearest namespace around `scope`.
    pub fn namespace(&self, scope: ScopeId) -> ScopeId {
        self.nesting.chain(scope).find(|&scope| self.get(scope).kind == ScopeKind::Namespace).unwrap_or_default()
    }

    pub fn path(&self, scope: ScopeId) -> Path {
        let mut segments: Vec<_> =
            self.nesting.chain(scope).filter_map(|scope| self.get(scope).segment.clone()).collect();
        segments.reverse();
        Path { segments }
    }

    /// What `scope` itself declares.
    #[inline]
    pub fn find(&self, scope: ScopeId, name: Symbol, want: Want) -> Option<Binding> {
        let binding = *self.members.get(&(scope, name))?;
        if want == Want::Any || binding.entity.is_type_like() {
            return Some(binding);
        }
        self.hidden_types.get(&(scope, name)).copied()
    }

    /// What a namespace has declared by the place where `name` stands.
    #[inline]
    pub fn find_visible(&self, namespace: ScopeId, name: Ident, want: Want) -> Option<Binding> {
        let is_visible = |binding: &Binding| binding.position <= name.position;
        let binding = self.find(namespace, name.symbol, want)?;
        if is_visible(&binding) {
            return Some(binding);
        }
        self.hidden_types.get(&(namespace, name.symbol)).copied().filter(is_visible)
    }

    /// What a scope declares or inherits, wherever the name stands.
    pub fn find_member(&self, scope: ScopeId, name: Symbol, want: Want, lookup: Lookup) -> Option<Entity> {
        if self.is_member.get(name.index()) != Some(&true) && !self.nesting.is_namespace(scope) {
            return None;
        }
        self.nesting.find_member(scope, lookup, |part| Some(self.find(part, name, want)?.entity))
    }

    pub fn bind(&mut self, scope: ScopeId, name: Symbol, binding: Binding) {
        match self.members.insert((scope, name), binding) {
            None => self.add_name(scope, name),
            // A dependent method joins the overloads that `using` brought in, which makes them all dependent.
            Some(_) if self.list[scope].kind == ScopeKind::Generic => {}
            Some(earlier) if earlier.entity.is_type_like() && !binding.entity.is_type_like() => {
                self.hidden_types.insert((scope, name), earlier);
            }
            Some(earlier) if binding.entity.is_type_like() && !earlier.entity.is_type_like() => {
                self.hidden_types.insert((scope, name), binding);
                self.members.insert((scope, name), earlier);
            }
            // A name that gains overloads stays visible from its first declaration on.
            Some(earlier) => {
                self.members.insert((scope, name), Binding { position: earlier.position, ..binding });
            }
        }
    }

    fn add_name(&mut self, scope: ScopeId, name: Symbol) {
        self.list[scope].names.push(name);
        if !self.nesting.is_namespace(scope) {
            self.is_member.resize(self.is_member.len().max(name.index() + 1), false);
            self.is_member[name.index()] = true;
        } else if !matches!(scope, ScopeId::FILE | ScopeId::BUILTIN) {
            self.nesting.add_member(scope, name);
        }
    }
}

/// Whether one scope may declare both under one name: a struct or enum, and something that is no type.
pub(super) fn can_share_name(a: Entity, b: Entity, kind_of: impl Fn(TypeId) -> Type) -> bool {
    let is_tag =
        |entity| matches!(entity, Entity::Type(it) if matches!(kind_of(it.ty), Type::Struct(_) | Type::Enum(_)));
    let hides = |tag, other: Entity| is_tag(tag) && !other.is_type_like();
    hides(a, b) || hides(b, a) || matches!(a, Entity::Error) || matches!(b, Entity::Error)
}

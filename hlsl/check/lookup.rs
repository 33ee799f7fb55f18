//! Finds what a name stands for, by the rules of C++.

use smallvec::SmallVec;

use super::Checker;
use super::overload_set::{OverloadId, Seen};
use super::scope::{Binding, Entity, Namespace, ScopeId, ScopeKind, Want};
use crate::ast::{Ident, Position};
use crate::builtins::{self, BuiltinValue, ObjectKind, Receiver};
use crate::hir::{ExprId, Literal};
use crate::nesting::{Levels, Lookup, ScopeList};
use crate::predeclared::{self, Predeclared};
use crate::types::{Scalar, TemplateArgument, Type, TypeId};
use crate::{Diagnostic, Group, Span};

impl Checker<'_> {
    /// An unqualified name. One that is ambiguous is reported.
    pub(super) fn lookup(&mut self, name: Ident, want: Want) -> Option<Entity> {
        if let Some(binding) = self.blocks.find(name.symbol, want, self.context.floor) {
            return Some(binding.entity);
        }
        let mut levels = Levels::new(self.context.scope, name.symbol, name.position);
        while let Some((scope, joined)) = levels.next(&self.scopes.nesting) {
            let found = match self.scopes.nesting.is_namespace(scope) {
                true if joined.is_empty() => self.declared_in_namespace(scope, name, want).map(|it| it.entity),
                true => self.declared_in_namespaces([scope].into_iter().chain(joined), name, want),
                false => match self.scopes.get(scope).kind {
                    ScopeKind::Snapshot(snapshot) => self.blocks.find_in(snapshot, name.symbol, want),
                    _ => self.scopes.find_member(scope, name.symbol, want, Lookup::Unqualified),
                },
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// A name after `scope::`, or after the `.` of an object.
    pub(super) fn lookup_member(&mut self, scope: ScopeId, name: Ident, want: Want) -> Option<Entity> {
        if !self.scopes.nesting.is_namespace(scope) {
            return self.scopes.find_member(scope, name.symbol, want, Lookup::Qualified);
        }
        if let Some(binding) = self.declared_in_namespace(scope, name, want) {
            return Some(binding.entity);
        }
        let declares = |namespace| self.scopes.find_visible(namespace, name, want).is_some();
        let nominated = self.scopes.nesting.nominated_for(scope, name.symbol, name.position, declares);
        self.declared_in_namespaces(nominated.into_iter(), name, want)
    }

    /// What several namespaces declare together: one thing, or the overloads of them all.
    fn declared_in_namespaces(
        &mut self,
        namespaces: impl Iterator<Item = ScopeId>,
        name: Ident,
        want: Want,
    ) -> Option<Entity> {
        let mut found: Option<Binding> = None;
        let mut more_overloads = Vec::new();
        for namespace in namespaces {
            let Some(other) = self.declared_in_namespace(namespace, name, want) else { continue };
            let first = found.get_or_insert(other);
            // These never clash, and merging them one by one would copy the earlier ones each time.
            if let (Entity::Functions(own), Entity::Functions(set)) = (first.entity, other.entity) {
                more_overloads.extend((set != own).then_some(set));
                continue;
            }
            match self.combine(first.entity, other.entity) {
                Some(entity) => first.entity = entity,
                None => {
                    self.ambiguous(name, [first.span, other.span]);
                    return Some(Entity::Error);
                }
            }
        }
        Some(match found?.entity {
            Entity::Functions(set) if !more_overloads.is_empty() => {
                Entity::Functions(self.overloads_together(set, &more_overloads))
            }
            entity => entity,
        })
    }

    /// What a name means that has both meanings in one scope, unless they clash.
    pub(super) fn combine(&mut self, first: Entity, second: Entity) -> Option<Entity> {
        match (first, second) {
            _ if first == second => Some(first),
            (Entity::Error, _) | (_, Entity::Error) => Some(Entity::Error),
            (Entity::Type(a), Entity::Type(b)) if self.program.types.is_same_type(a.ty, b.ty) => Some(first),
            (Entity::Functions(a), Entity::Functions(b)) => Some(Entity::Functions(self.merge_overloads(a, &[b]))),
            (Entity::Functions(set), Entity::Intrinsic(namespace))
            | (Entity::Intrinsic(namespace), Entity::Functions(set)) => {
                let merged = self.merge_overloads(set, &[]);
                self.overloads[merged].builtin = Some(namespace);
                Some(Entity::Functions(merged))
            }
            _ => None,
        }
    }

    fn ambiguous(&mut self, name: Ident, declarations: [Span; 2]) {
        let error = Diagnostic::error(name.span, format!("`{}` is ambiguous", self.text(name.symbol)));
        let written = declarations.into_iter().filter(|span| !span.is_nowhere());
        let error = written.fold(error, |error, span| error.with_label(span, "it could mean this"));
        self.report(error.with_note("write its namespace before it; `::` alone names the file's"));
    }

    #[inline]
    fn declared_in_namespace(&mut self, scope: ScopeId, name: Ident, want: Want) -> Option<Binding> {
        let found = self.scopes.find_visible(scope, name, want);
        if found.is_some() || !matches!(scope, ScopeId::BUILTIN | ScopeId::DX | ScopeId::STD) {
            return found;
        }
        // A built-in name is warned of at its first use only, so a template must not swallow that warning.
        let is_generic = std::mem::take(&mut self.context.is_generic);
        let entity = self.builtin(scope, name);
        self.context.is_generic = is_generic;
        let binding = Binding::built_in(entity?);
        if binding.entity != Entity::Error {
            self.scopes.bind(scope, name.symbol, binding);
        }
        Some(binding)
    }

    /// What the built-in tables have for a name.
    #[cold]
    fn builtin(&mut self, scope: ScopeId, name: Ident) -> Option<Entity> {
        let text = self.text(name.symbol);
        if let Some(predeclared) = predeclared::find_type(text) {
            let home = match predeclared {
                Predeclared::Object(ObjectKind::HitObject) => ScopeId::DX,
                Predeclared::IsSame => ScopeId::STD,
                _ => ScopeId::BUILTIN,
            };
            return (scope == home).then(|| self.predeclared_type(predeclared, name).unwrap_or(Entity::Error));
        }
        let namespace = match scope {
            ScopeId::BUILTIN => Namespace::Global,
            ScopeId::DX => Namespace::Dx,
            _ => return None,
        };
        if builtins::is_callable(namespace.receiver(), text) {
            return Some(Entity::Intrinsic(namespace));
        }
        Some(match builtins::value(text, self.options).filter(|_| namespace == Namespace::Global)? {
            BuiltinValue::Heap(kind) => Entity::Heap(kind),
            BuiltinValue::Uint { value, since_minor } => {
                if self.options.shader_model_minor < since_minor {
                    let message = format!("`{text}` needs shader model 6.{since_minor}");
                    self.warn(Group::HlslAvailabilityConstant, name.span, message);
                }
                Entity::Constant(self.intern(Type::Scalar(Scalar::U32)), Literal::Int(value.into()))
            }
        })
    }

    /// Argument-dependent lookup: adds the functions from the namespaces of the arguments' types to those `found` in
    /// the set `ordinary`. Gives the namespace of the built-in functions that it finds.
    pub(super) fn add_associated(
        &self,
        name: Ident,
        arguments: &[ExprId],
        ordinary: Option<OverloadId>,
        found: &mut SmallVec<[Seen; 2]>,
    ) -> Option<Namespace> {
        let mut builtin = None;
        for namespace in self.associated_namespaces(arguments) {
            match self.scopes.find(namespace, name.symbol, Want::Any).map(|binding| binding.entity) {
                // Nearly always, both lookups find the same.
                Some(Entity::Functions(set)) if ordinary == Some(set) && self.context.instance.is_none() => {}
                Some(Entity::Functions(set)) => found.push(Seen { set, horizon: self.horizon_of_call(name) }),
                _ if namespace == ScopeId::DX && builtins::is_callable(Receiver::Dx, self.text(name.symbol)) => {
                    builtin = Some(Namespace::Dx);
                }
                _ => {}
            }
        }
        builtin
    }

    /// As in DXC, the program's own functions do not hide those that `using namespace dx` brings in.
    pub(super) fn sees_dx_function(&self, name: Ident) -> bool {
        let nesting = &self.scopes.nesting;
        nesting.is_nominated(ScopeId::DX)
            && nesting.chain(self.context.scope).any(|scope| nesting.nominates(scope, ScopeId::DX, name.position))
            && builtins::is_callable(Receiver::Dx, self.text(name.symbol))
    }

    /// A call whose arguments depend on a template's parameters also finds, through them, functions declared after it.
    fn horizon_of_call(&self, name: Ident) -> Position {
        if self.definitions.bound_calls.contains(&name.position) { name.position } else { Position::END }
    }

    /// The namespaces of some values' types, of their bases and of their template arguments.
    fn associated_namespaces(&self, values: &[ExprId]) -> ScopeList {
        let mut types: SmallVec<[TypeId; 8]> = values.iter().map(|&value| self.type_of(value)).collect();
        let mut namespaces = ScopeList::new();
        let mut next = 0;
        while let Some(&ty) = types.get(next) {
            next += 1;
            let mut related = SmallVec::<[TypeId; 4]>::new();
            let scope = match self.program.types.element_kind(ty) {
                Type::Struct(id) => {
                    let record = &self.records[id];
                    let arguments = record.origin.iter().flat_map(|origin| &origin.arguments);
                    related.extend(arguments.copied().filter_map(TemplateArgument::as_type));
                    related.extend(self.program.types.base_of(id));
                    record.scope
                }
                Type::Enum(id) => self.enum_scopes[id],
                Type::Object(object) if object.kind == ObjectKind::HitObject => ScopeId::DX,
                Type::Object(object) => {
                    related.extend(object.element);
                    ScopeId::FILE
                }
                // In DXC these are classes of the file's scope.
                Type::Vector(..) | Type::Matrix { .. } => ScopeId::FILE,
                _ => continue,
            };
            related.retain(|ty| !types.contains(ty));
            types.extend(related);
            let namespace = match self.scopes.namespace(scope) {
                ScopeId::BUILTIN => ScopeId::FILE,
                namespace => namespace,
            };
            if !namespaces.contains(&namespace) {
                namespaces.push(namespace);
            }
        }
        namespaces
    }
}

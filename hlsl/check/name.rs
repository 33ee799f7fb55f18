//! Declaring names and looking them up.

use super::scope::{Binding, Entity, Namespace, ScopeId, ScopeKind, Want, can_share_name};
use super::{Checked, Checker, Reported};
use crate::ast::{Ident, Name, Segment};
use crate::builtins::{self, BuiltinValue, ObjectKind, Receiver};
use crate::hir::Literal;
use crate::predeclared::{self, Predeclared};
use crate::types::{Scalar, Type};
use crate::{Diagnostic, Span, Symbol, sym};

impl<'a> Checker<'a> {
    /// The scope that declarations outside functions join.
    pub(super) fn owner(&self) -> ScopeId {
        self.scopes.owner(self.context.scope)
    }

    /// Whether declarations here are members of a struct.
    pub(super) fn is_in_record(&self) -> bool {
        self.context.body.function.is_none() && matches!(self.scopes.get(self.owner()).kind, ScopeKind::Record(_))
    }

    /// What the innermost block or scope itself declares.
    pub(super) fn declared_here(&self, name: Symbol, want: Want) -> Option<Binding> {
        match self.context.body.function {
            Some(_) => self.blocks.find(name, want, self.context.body.block_start),
            None => self.scopes.find(self.owner(), name, want),
        }
    }

    /// Declares a name in the innermost block or scope, which must not have it yet.
    pub(super) fn declare(&mut self, name: Ident, entity: Entity) {
        if let Some(earlier) = self.declared_here(name.symbol, Want::Any)
            && !can_share_name(earlier.entity, entity, |ty| self.kind(ty))
        {
            return self.redefinition(name, earlier.span);
        }
        self.bind(name, entity);
    }

    /// Declares a name in the innermost block or scope, whatever it meant there.
    pub(super) fn bind(&mut self, name: Ident, entity: Entity) {
        let binding = Binding { entity, span: name.span };
        match self.context.body.function {
            _ if name.symbol == sym::EMPTY => {}
            Some(_) => self.blocks.bind(name.symbol, binding),
            None => self.scopes.bind(self.owner(), name.symbol, binding),
        }
    }

    pub(super) fn redefinition(&mut self, name: Ident, earlier: Span) {
        let error = Diagnostic::error(name.span, format!("`{}` is already defined", self.text(name.symbol)));
        self.report(error.with_label(earlier, "first defined here"));
    }

    /// What a name stands for, with its template arguments applied unless it names functions.
    pub(super) fn resolve(&mut self, name: &Name<'a>, want: Want) -> Checked<Entity> {
        let entity = self.resolve_bare(name, want)?;
        self.apply_arguments(entity, name.last)
    }

    /// What a name stands for before its last template arguments.
    pub(super) fn resolve_bare(&mut self, name: &Name<'a>, want: Want) -> Checked<Entity> {
        let qualifier = self.qualifier(name.qualifiers)?;
        self.resolve_in(qualifier, name.last.ident, want)
    }

    /// The namespace or type that `a::b::` names.
    pub(super) fn qualifier(&mut self, segments: &[Segment<'a>]) -> Checked<Option<Entity>> {
        segments.iter().try_fold(None, |outer, &segment| {
            if segment.ident.symbol == sym::EMPTY {
                return Ok(Some(Entity::Namespace(ScopeId::FILE)));
            }
            let entity = self.resolve_in(outer, segment.ident, Want::Type)?;
            self.apply_arguments(entity, segment).map(Some)
        })
    }

    pub(super) fn resolve_in(&mut self, qualifier: Option<Entity>, name: Ident, want: Want) -> Checked<Entity> {
        let (found, scope) = match qualifier {
            None => (self.lookup(name, want), None),
            Some(Entity::Type(declared)) if self.has_static_method(self.kind(declared.ty), name.symbol) => {
                return Ok(Entity::StaticMethod(declared.ty));
            }
            Some(qualifier) => {
                let scope = self.scope_of(qualifier, name)?;
                let found = self.lookup_member(scope, name, want);
                let builtin = || self.lookup_member(ScopeId::BUILTIN, name, want);
                (if scope == ScopeId::FILE { found.or_else(builtin) } else { found }, Some(scope))
            }
        };
        match found {
            Some(Entity::Error) => Err(Reported),
            Some(entity) => Ok(entity),
            None => self.undeclared(name, scope, want),
        }
    }

    fn has_static_method(&self, ty: Type, name: Symbol) -> bool {
        matches!(ty, Type::Object(object) if builtins::is_callable(Receiver::Object(object), self.text(name)))
    }

    /// The scope in which to look for `member` after `qualifier::`.
    pub(super) fn scope_of(&mut self, qualifier: Entity, member: Ident) -> Checked<ScopeId> {
        let ty = match qualifier {
            Entity::Namespace(scope) => return Ok(scope),
            Entity::Type(declared) => declared.ty,
            _ => return self.fail(member.span, "only a namespace, a struct or an enum can stand before `::`"),
        };
        match self.kind(ty) {
            Type::Struct(id) => self.open_record(id, member.span),
            Type::Enum(id) => Ok(self.enums[id.0 as usize].scope),
            _ => {
                self.fail(member.span, format!("`{}` has no member `{}`", self.type_name(ty), self.text(member.symbol)))
            }
        }
    }

    /// An unqualified name.
    pub(super) fn lookup(&mut self, name: Ident, want: Want) -> Option<Entity> {
        if let Some(binding) = self.blocks.find(name.symbol, want, self.context.floor) {
            return Some(binding.entity);
        }
        let mut next = Some(self.context.scope);
        let mut imported_functions = None;
        while let Some(scope) = next {
            next = self.scopes.get(scope).parent;
            match (self.lookup_member(scope, name, want), imported_functions) {
                (None, _) => {}
                (Some(Entity::Functions(set)), _) => {
                    let set = imported_functions.map_or(set, |earlier| self.merge_overloads(earlier, set));
                    // What `using namespace` brings in does not hide the functions of the scopes around.
                    let is_record = matches!(self.scopes.get(scope).kind, ScopeKind::Record(_));
                    if is_record || self.scopes.find(scope, name.symbol, want).is_some() {
                        return Some(Entity::Functions(set));
                    }
                    imported_functions = Some(set);
                }
                (Some(_), Some(_)) => break,
                (found, None) => return found,
            }
        }
        imported_functions.map(Entity::Functions)
    }

    /// A name that `scope` declares or imports.
    #[inline]
    pub(super) fn lookup_member(&mut self, scope: ScopeId, name: Ident, want: Want) -> Option<Entity> {
        if self.scopes.get(scope).imports.is_empty() {
            self.lookup_own(scope, name, want)
        } else {
            self.lookup_with_imports(scope, name, want)
        }
    }

    fn lookup_with_imports(&mut self, scope: ScopeId, name: Ident, want: Want) -> Option<Entity> {
        let merges = !matches!(self.scopes.get(scope).kind, ScopeKind::Record(_));
        let mut found = None;
        for scope in self.scopes.closure(scope) {
            match (found, self.lookup_own(scope, name, want)) {
                (None, Some(Entity::Functions(set))) if merges => found = Some(set),
                (Some(earlier), Some(Entity::Functions(set))) => found = Some(self.merge_overloads(earlier, set)),
                (None, Some(entity)) => return Some(entity),
                _ => {}
            }
        }
        found.map(Entity::Functions)
    }

    #[inline]
    fn lookup_own(&mut self, scope: ScopeId, name: Ident, want: Want) -> Option<Entity> {
        if let Some(binding) = self.scopes.find(scope, name.symbol, want) {
            return Some(binding.entity);
        }
        if !matches!(scope, ScopeId::BUILTIN | ScopeId::DX | ScopeId::STD) {
            return None;
        }
        let entity = self.builtin(scope, name)?;
        if !matches!(entity, Entity::Error) {
            self.scopes.bind(scope, name.symbol, Binding { entity, span: Span::default() });
        }
        self.scopes.find(scope, name.symbol, want).map(|binding| binding.entity).or(Some(entity))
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
                    self.warn("hlsl-availability-constant", name.span, message);
                }
                Entity::Constant(self.intern(Type::Scalar(Scalar::U32)), Literal::Int(value.into()))
            }
        })
    }
}

//! Declaring names, and resolving those with qualifiers and template arguments.

use super::scope::{Binding, Entity, ScopeId, ScopeKind, Want, can_share_name};
use super::{Checked, Checker, Reported};
use crate::ast::{Ident, Name, Segment, TemplateArgument};
use crate::builtins::{self, Receiver};
use crate::types::Type;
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
        let binding = Binding::new(name, entity);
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
        let qualifier = self.qualifier(name.qualifiers);
        if qualifier.is_err() && self.context.is_generic && self.context.trial.is_none() {
            // What follows a dependent qualifier is unknown, but its arguments need not be.
            self.explicit_arguments(name.last)?;
        }
        let qualifier = qualifier?;
        self.resolve_in(qualifier, name.last.ident, want)
    }

    /// The namespace or type that `a::b::` names.
    pub(super) fn qualifier(&mut self, segments: &[Segment<'a>]) -> Checked<Option<Entity>> {
        self.qualifier_in(None, segments)
    }

    /// As [`Self::qualifier`], for qualifiers that follow `outer::`.
    pub(super) fn qualifier_in(&mut self, outer: Option<Entity>, segments: &[Segment<'a>]) -> Checked<Option<Entity>> {
        segments.iter().try_fold(outer, |outer, &segment| {
            Ok(Some(match (segment.ident.symbol, segment.arguments) {
                (sym::EMPTY, Some([TemplateArgument::Type(decltype)])) => Entity::Type(self.written_type(decltype)?),
                (sym::EMPTY, _) => Entity::Namespace(ScopeId::FILE),
                _ => {
                    let entity = self.resolve_in(outer, segment.ident, Want::Type)?;
                    self.apply_arguments(entity, segment)?
                }
            }))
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
            Type::Enum(id) => Ok(self.enum_scopes[id]),
            _ => {
                self.fail(member.span, format!("`{}` has no member `{}`", self.type_name(ty), self.text(member.symbol)))
            }
        }
    }
}

//! Templates as the arguments of templates.
//!
//! Such an argument is an undefined struct that has the template's name, so that instances are told apart, named and
//! mangled as they are for types.

use super::Checker;
use super::query::Shape;
use super::scope::{Entity, ScopeId};
use crate::ast::Ident;
use crate::predeclared::Predeclared;
use crate::types::{Type, TypeId};

impl Checker<'_> {
    /// The struct that stands for a template.
    pub(super) fn pass_template(&mut self, template: Entity, name: Ident) -> TypeId {
        let is_same = |other: Entity| match (template, other) {
            (Entity::Template(a), Entity::Template(b)) => a == b,
            (Entity::BuiltinTemplate(a), Entity::BuiltinTemplate(b)) => a == b,
            _ => false,
        };
        if let Some(&(known, _)) = self.passed_templates.iter().find(|(_, other)| is_same(*other)) {
            return known;
        }
        let id = match template {
            Entity::Template(id) => self.new_record(self.template(id).name, self.template(id).primary.scope, vec![]),
            _ => self.new_record(name, ScopeId::BUILTIN, vec![]),
        };
        let ty = self.intern(Type::Struct(id));
        self.passed_templates.push((ty, template));
        ty
    }

    /// The template that a struct from [`Self::pass_template`] stands for.
    pub(super) fn passed_template(&self, ty: TypeId) -> Option<Entity> {
        self.passed_templates.iter().find(|(other, _)| *other == ty).map(|&(_, template)| template)
    }

    /// The template that a type is an instance of. A bare name such as `vector` is its instance by default.
    pub(super) fn template_behind(&self, ty: TypeId) -> Option<Entity> {
        Some(Entity::BuiltinTemplate(match (self.kind(ty), self.numeric(ty)) {
            (_, Some((_, Shape::Vector(_)))) => Predeclared::Vector,
            (_, Some((_, Shape::Matrix(..)))) => Predeclared::Matrix,
            (Type::Object(object), _) if object.kind.is_template() => Predeclared::Object(object.kind),
            _ => return self.template_of(Entity::Type(ty.into())).map(Entity::Template),
        }))
    }
}
